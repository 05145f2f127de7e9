# In each dimension, the feature that lies furthest from 0 is to be on the positive side.
helpers$upright <- function(x) {
  words <- x[["colcoord"]] %||% x[["features"]] %||% as.matrix(Matrix::crossprod(x$data, x$docs))
  turns <- apply(words, 2, function(v) sign(v[abs(v) >= max(abs(v)) * (1 - 1e-7)][1]))
  for (name in c("rowcoord", "colcoord", "docs", "features")) {
    if (!is.null(x[[name]])) x[[name]] <- sweep(x[[name]], 2, turns, "*")
  }
  x
}

# With a margin, R recycles the singular values down the columns, and not across them.
helpers$rescaled <- function(x) {
  if (is.null(x$docs)) x$matrix_low_rank[] <- t(x$features) * x$sk
  if (is.null(x$features)) x$matrix_low_rank[] <- sweep(x$docs, 2, x$sk, "*")
  x
}

numbered <- function(x) if (!is.null(x)) as.data.frame(as.matrix(x))

describers$textmodel_lsa <- function(x) {
  x <- helpers$rescaled(helpers$upright(x))
  describe(list(
    sk = x$sk, docs = numbered(x$docs), features = numbered(x$features),
    low_rank = x$matrix_low_rank
  ))
}

describers$textmodel_lsa_predicted <- function(x) {
  describe(list(docs_newspace = numbered(x$docs_newspace), matrix_low_rank = x$matrix_low_rank))
}

describers$textmodel_ca <- function(x) {
  x <- unclass(helpers$upright(x))
  describe(x[setdiff(names(x), c("rowsup", "colsup", "call", "polisemi"))])
}
