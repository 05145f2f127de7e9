describers$textmodel_nb <- function(x) {
  describe(list(
    y = unname(x$y), distribution = x$distribution, smooth = x$smooth, priors = x$priors,
    param = x$param
  ))
}

# The call is spelt in each language's own way, so it is left out.
helpers$printed_after <- function(x, start) sub(paste0("^.*", start), "", helpers$printed(x))
