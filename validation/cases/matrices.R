helpers$operate <- function(x, sign, y) get(sign)(x, y)
helpers$negated <- function(x) -x
helpers$array <- function(values, nrow) matrix(values, nrow)
helpers$sparse <- function(x) Matrix::Matrix(x, sparse = TRUE)
helpers$flat_documents <- function(x) {
  x$documents <- lapply(x$documents, as.vector)
  x
}

# quanteda's methods take na.rm and do not pass it on, so these ask Matrix.
for (verb in c("colSums", "rowSums", "colMeans", "rowMeans")) {
  helpers[[verb]] <- local({
    method <- get(verb)
    function(x, na_rm = FALSE) method(if (na_rm) as(x, "dgCMatrix") else x, na.rm = na_rm)
  })
}
helpers$transposed <- function(x) t(x)
helpers$overall_mean <- function(x) Matrix::mean(x)
helpers$cells_as_numbers <- function(x) as.matrix(x) + 0
