# Since glmnet 5, the first calls in a session warn that stm's arguments are outdated. stm takes
# that for a failure, and goes on with 20% more penalties. So they are met here.
helpers$stm_warmed <- function(x) {
  suppressWarnings(glmnet::glmnet(diag(3), 1:3, family = "poisson", maxit = 100, thresh = 0.1))
  x
}

helpers$stm_estimates <- function(x) {
  cells <- list(theta = x$theta, sigma = x$sigma, gamma = x$mu$gamma, first = exp(x$beta$logbeta[[1]]))
  lapply(cells[!sapply(cells, is.null)], function(part) signif(as.vector(part), 5))
}

helpers$stm_iterations <- function(x) list(its = x$convergence$its, converged = x$convergence$converged)
helpers$stm_logbeta <- function(x) x$beta$logbeta
helpers$stm_matrix <- function(x, rows) matrix(unlist(x), rows, byrow = TRUE)
helpers$stm_documents <- function(x) quanteda::convert(x, "stm")$documents

# A fit for which each document is its own mode, unless they were mixed up.
helpers$stm_is_aligned <- function(x, documents) {
  max(abs(stm::fitNewDocuments(x, documents, verbose = FALSE)$theta - x$theta)) < 0.1
}

helpers$stm_flat <- function(x) {
  flat <- lapply(unclass(x), function(part) as.numeric(unlist(if (is(part, "Matrix")) as.matrix(part) else part)))
  flat[lengths(flat) > 0]
}
