# The expected values are those of newsmap 0.9.2 and wordmap 0.9.5.

test_that("Newsmap gives newsmap's model, and draws nothing", {
  set.seed(1)
  before <- get_seed()
  model <- textmodel_newsmap(dfmt, classes)
  expect_s3_class(model, "textmodel_newsmap", exact = TRUE)
  expect_equal(model$model[, "tax"], c(economy = 1.15923691048454, defense = -1.03798766685167))
  expect_named(
    model,
    c("model", "entropy", "data", "weight", "feature", "concatenator", "call", "version")
  )
  expect_identical(model$call, quote(textmodel_newsmap(x = dfmt, y = classes)))
  expect_identical(get_seed(), before)
})

test_that("classes may be a matrix, and choices may be shortened, as in newsmap", {
  plain <- as.matrix(classes)
  rownames(plain) <- NULL
  expect_identical(
    textmodel_newsmap(dfmt, plain, entropy = "loc")[c("model", "weight")],
    textmodel_newsmap(dfmt, classes, entropy = "local")[c("model", "weight")]
  )
})

test_that("Wordmap gives wordmap's model", {
  withr::local_options(wordmap_residual_name = "rest")
  model <- textmodel_wordmap(dfmt, classes, residual = TRUE)
  expect_s3_class(model, "textmodel_wordmap", exact = TRUE)
  expect_equal(
    model$model[, "tax"],
    c(economy = 5.68580614391026, defense = -5.42122013916351, rest = -5.01975402406983)
  )
  expect_identical(model$class, c("economy", "defense", "rest"))
})
