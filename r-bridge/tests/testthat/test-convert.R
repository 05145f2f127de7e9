test_that("objects become polisemi's, and come back identical", {
  objects <- list(
    Corpus = corp,
    Tokens = toks,
    Dfm = quanteda::dfm_tfidf(dfmt),
    Fcm = quanteda::fcm(toks),
    Dictionary = dict,
    LdaModel = textmodel_seededlda(dfmt, dict, max_iter = 100),
    NewsmapModel = textmodel_newsmap(dfmt, classes),
    WordmapModel = textmodel_wordmap(dfmt, classes)
  )
  for (kind in names(objects)) {
    in_python <- reticulate::r_to_py(objects[[kind]])
    expect_match(class(in_python)[1], paste0("^polisemi.*\\.", kind, "$"))
    expect_identical(reticulate::py_to_r(in_python), objects[[kind]])
  }
})

test_that("objects cross in reticulate's own calls", {
  ps <- reticulate::import("polisemi")
  expect_identical(as.matrix(ps$dfm(toks)), as.matrix(dfmt))
  expect_identical(as.list(ps$tokens_tolower(toks)), as.list(quanteda::tokens_tolower(toks)))
})

test_that("tokens behind a pointer cross as tokens", {
  back <- reticulate::py_to_r(reticulate::r_to_py(quanteda::as.tokens_xptr(toks)))
  expect_identical(as.list(back), as.list(toks))
})
