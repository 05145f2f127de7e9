describers$textmodel_wordfish <- function(x) {
  fields <- c("docs", "features", "dir", "dispersion", "priors", "theta", "beta", "psi", "alpha", "phi")
  describe(c(unclass(x)[fields], list(se_theta = x$se.theta)))
}

describers$textmodel_wordscores <- function(x) {
  describe(list(wordscores = x$wordscores, y = unname(x$y), scale = x$scale))
}

describers$predict.textmodel_wordfish <- function(x) describe(unclass(x))
describers$predict.textmodel_wordscores <- function(x) describe(unclass(x))

describers$textmodel_affinity <- function(x) {
  p <- as.matrix(x$p)
  describe(list(smooth = x$smooth, p = p, support = x$support))
}

helpers$affinities <- function(x) {
  list(coefficients = x$coefficients, se = x$se, cov = as.vector(x$cov), smooth = x$smooth, support = unname(x$support))
}

describers$predict.textmodel_affinity <- function(x) {
  describe(c(helpers$affinities(x), list(train = x$train, level = x$level)))
}

describers$influence.predict.textmodel_affinity <- function(x) {
  describe(c(list(norm = as.matrix(x$norm)), unclass(x)[c("count", "rate", "mode", "levels", "support")]))
}

describers$summary.influence.predict.textmodel_affinity <- function(x) describe(unclass(x))

helpers$one_column <- as.matrix
helpers$by_feature <- function(x) t(as.matrix(x))
helpers$interval_errors <- function(x) {
  list(fit = x$fit[, "fit"], se.fit = (x$fit[, "upr"] - x$fit[, "fit"]) / qnorm(0.975))
}
helpers$tail_of <- function(x, n) tail(unclass(x), n)
helpers$spread <- as.vector
helpers$missing_at <- function(x, i) replace(unclass(x), i, NA)
helpers$with_named_scores <- function(x) {
  names(x$wordscores) <- featnames(x$x)
  x
}
