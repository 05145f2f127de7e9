# The expected values are those of seededlda 1.4.4, built with libstdc++ 15 unless stated.
withr::local_options(polisemi.rng = "gcc")

test_that("seeded LDA gives seededlda's numbers, and leaves R's stream where it does", {
  set.seed(1234)
  model <- textmodel_seededlda(speeches, seeds, residual = TRUE, max_iter = 100)
  expect_equal(topic_sizes(model), c(1459, 1181, 1275))
  expect_equal(
    model$theta[1, ],
    c(state = 0.359223300970874, people = 0.378640776699029, other = 0.262135922330097)
  )
  expect_equal(runif(1), 0.609274732880294)
})

test_that("rng chooses another build", {
  set.seed(1234)
  model <- textmodel_seededlda(speeches, seeds, residual = 1, max_iter = 100, rng = "gcc16")
  expect_equal(topic_sizes(model), c(1736, 966, 1213))
})

test_that("batch_size < 1 gives one result for a seed, whatever the build", {
  fit <- function(...) {
    set.seed(1234)
    textmodel_seededlda(speeches, seeds, residual = 1, max_iter = 100, ...)
  }
  model <- fit(batch_size = 0.01)
  expect_identical(model$batch_size, 0.01)
  expect_identical(fit(batch_size = 0.01, rng = "clang")$theta, model$theta)
  expect_false(identical(fit()$theta, model$theta))
})

test_that("a model has seededlda's class and fields, and the user's call", {
  model <- polisemi::textmodel_seededlda(dfmt, dict, max_iter = 100)
  expect_s3_class(model, c("textmodel_lda", "textmodel", "list"), exact = TRUE)
  expect_named(model, c(
    "k", "max_iter", "last_iter", "auto_iter", "adjust_alpha", "alpha", "beta", "epsilon", "gamma",
    "phi", "theta", "words", "data", "batch_size", "concatenator", "call", "version", "dictionary",
    "valuetype", "case_insensitive", "seeds", "residual", "weight", "polisemi"
  ))
  expect_identical(model$data, dfmt)
  expect_identical(model$dictionary, dict)
  expect_identical(
    model$call,
    quote(polisemi::textmodel_seededlda(x = dfmt, dictionary = dict, max_iter = 100))
  )
  expect_identical(update(model, residual = 1)$k, 3L)
})

test_that("plain LDA is fitted, and then applied to other documents", {
  set.seed(1234)
  model <- textmodel_lda(speeches, 3, 100)
  expect_equal(topic_sizes(model), c(1363, 1280, 1222))
  applied <- textmodel_lda(speeches[1:20, ], model = model, max_iter = 100)
  expect_equal(topic_sizes(applied), c(489, 337, 174))
})

test_that("sequential LDA gives seededlda's numbers", {
  set.seed(1234)
  expect_equal(topic_sizes(textmodel_seqlda(speeches, 3, 100)), c(2133, 214, 1518))
})

test_that("other generators are followed too", {
  withr::defer(RNGkind("default", sample.kind = "default"))

  set.seed(1234, kind = "L'Ecuyer-CMRG")
  expect_equal(topic_sizes(textmodel_lda(speeches, 3, 100)), c(1274, 1309, 1282))
  expect_equal(runif(1), 0.216015397089348)

  suppressWarnings(set.seed(1234, kind = "Mersenne-Twister", sample.kind = "Rounding"))
  expect_equal(topic_sizes(textmodel_lda(speeches, 3, 100)), c(1084, 1452, 1329))
  expect_equal(runif(1), 0.622299404814839)
})

test_that("a fit takes one draw from any state, even one that holds NA", {
  set.seed(1)
  runif(1)
  start <- replace(get_seed(), 100, NA)
  set_seed(start)
  sample.int(.Machine$integer.max, 1)
  expected <- get_seed()

  set_seed(start)
  textmodel_lda(dfmt, 2, 100)
  expect_identical(get_seed(), expected)
})

test_that("a fit needs no set.seed()", {
  set_seed(NULL)
  expect_identical(textmodel_lda(dfmt, 2, 100)$k, 2L)
})

test_that("residual topics take the name in seededlda's option", {
  withr::local_options(seededlda_residual_name = "rest")
  model <- textmodel_seededlda(dfmt, dict, residual = 2, max_iter = 100)
  labels <- c("economy", "defense", "rest1", "rest2")
  expect_identical(colnames(model$theta), labels)
  expect_identical(rownames(model$seeds), labels)
})

test_that("further arguments limit the seeds", {
  rare <- quanteda::dictionary(list(a = c("the", "rose"), b = "war"))
  expect_warning(
    model <- textmodel_seededlda(dfmt, rare, max_iter = 100, min_termfreq = 2),
    "rose"
  )
  expect_equal(model$seeds["a", "rose"], 0)
})

test_that("finding the local build leaves R's stream alone", {
  withr::local_options(polisemi.rng = NULL)
  the$rng <- NULL
  set.seed(5)
  before <- get_seed()
  expect_true(local_rng() %in% c("gcc", "gcc16", "clang"))
  expect_identical(get_seed(), before)

  keeping_stream(set.seed(1, kind = "Wichmann-Hill"))
  expect_identical(get_seed(), before)
})
