helpers$spelt <- function(x) setNames(as.character(x), names(x))
helpers$cycled <- function(x, values) rep_len(values, ndoc(x))

# Its options go to glmnet through the dots, so the runner cannot look up how R spells them.
helpers$textmodel_lr <- function(...) {
  given <- list(...)
  if (!is.null(names(given))) names(given) <- chartr("_", ".", sub("_$", "", names(given)))
  do.call(textmodel_lr, given)
}

# R fits the intercept last, and names it first.
helpers$realigned <- function(x) {
  if (x$intercept) x$weights[] <- c(tail(x$weights, 1), head(x$weights, -1))
  x
}

describers$textmodel_lr <- function(x) {
  first <- function(values) unname(head(values, 50))
  describe(c(
    unclass(x)[c("algorithm", "type", "classnames")],
    lapply(x$lrfitted[c("lambda", "cvm", "cvsd", "lambda.min", "lambda.1se")], first),
    list(features = featnames(x$x), probability = head(predict(x, type = "probability"), 9))
  ))
}

describers$textmodel_svmlin <- function(x) {
  describe(list(y = unname(x$y), weights = x$weights, intercept = x$intercept))
}
