test_that("any function or data set is reached by name", {
  expect_true(has_polisemi())
  made <- call_polisemi("tokens", corp, remove.punct = TRUE)
  expect_identical(as.list(made), as.list(quanteda::tokens(corp, remove_punct = TRUE)))
  expect_identical(call_polisemi("ntoken", made), quanteda::ntoken(made))
  expect_s3_class(call_polisemi("data_corpus_inaugural"), "corpus")
  expect_identical(call_polisemi("ndoc", reticulate::r_to_py(corp)), 2L)
})

test_that("a model fitted by name records that call", {
  model <- call_polisemi("textmodel_lda", dfmt, k = 2, max_iter = 100)
  expect_identical(
    model$call,
    quote(call_polisemi(.name = "textmodel_lda", dfmt, k = 2, max_iter = 100))
  )
})

test_that("a generic's method draws from R's stream as R would", {
  withr::defer(RNGkind("default"))
  model <- textmodel_lda(speeches, 3, 100)
  model$theta[] <- 1 / 3
  for (kind in c("Mersenne-Twister", "Wichmann-Hill")) {
    set.seed(3, kind = kind)
    expected <- list(max.col(model$theta), runif(1))
    set.seed(3)
    expect_identical(list(as.integer(call_polisemi("topics", model)), runif(1)), expected)
  }
})

test_that("a sample is quanteda's, or is refused", {
  withr::defer(RNGkind("default", sample.kind = "default"))
  for (kind in c("Mersenne-Twister", "L'Ecuyer-CMRG")) {
    set.seed(3, kind = kind)
    expected <- list(rownames(quanteda::dfm_sample(speeches, 30)), runif(1))
    set.seed(3)
    expect_identical(list(rownames(call_polisemi("dfm_sample", speeches, 30)), runif(1)), expected)
  }
  suppressWarnings(RNGkind(sample.kind = "Rounding"))
  expect_error(call_polisemi("dfm_sample", speeches, 30), "Rounding", class = "polisemi_error")
})

test_that("a seed of the user's leaves R's stream alone", {
  set.seed(9)
  before <- get_seed()
  model <- call_polisemi("textmodel_lda", speeches, 3, max_iter = 100, seed = 1234, rng = "gcc")
  expect_equal(topic_sizes(model), c(1363, 1280, 1222))
  expect_identical(get_seed(), before)
})

test_that("Python's errors are R's", {
  error <- expect_error(textmodel_lda(dfmt, k = 0), "k must be between", class = "polisemi_error")
  expect_identical(conditionCall(error), quote(textmodel_lda(x = dfmt, k = 0)))
  expect_error(textmodel_lda(dfmt, iterations = 1), "has no argument", class = "polisemi_error")
  expect_error(textmodel_lda(dfmt, auto_iter = "yes"), "TRUE or FALSE", class = "polisemi_error")
  expect_error(textmodel_seededlda(dfmt), '"dictionary" is missing')
  expect_error(call_polisemi("tokns"), 'did you mean "tokens"', class = "polisemi_error")
  expect_error(call_polisemi(c("a", "b")), "one string", class = "polisemi_error")
  expect_error(call_polisemi("dfm", toks, tolower = TRUE, tolower = FALSE), "twice")
})

test_that("Python's warnings are R's, each time", {
  partly <- quanteda::dictionary(list(economy = c("tax", "tariff"), defense = "war"))
  for (time in 1:2) {
    expect_warning(
      textmodel_seededlda(dfmt, partly, max_iter = 100), "tariff",
      class = "polisemi_warning"
    )
  }
})

test_that("a function of R's may give a dense Matrix", {
  moods <- quanteda::dictionary(list(up = "good", down = "bad"))
  moods@meta$object$polarity <- list(pos = "up", neg = "down")
  logit <- function(x) log(x[, "pos"] + 1) - log(x[, "neg"] + 1)
  found <- call_polisemi("textstat_polarity", "good good bad", moods, logit)
  expect_equal(found$sentiment, log(3 / 2))
})
