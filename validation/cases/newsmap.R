# In R the name of the residual class is a global option.
helpers$textmodel_wordmap <- function(..., residual_name = NULL) {
  before <- options(wordmap_residual_name = residual_name)
  on.exit(options(before))
  textmodel_wordmap(...)
}

describers$textmodel_wordmap <- function(x) {
  describe(unclass(x)[c("model", "weight", "entropy", "feature", "boolean", "class")])
}

# The call is spelt in each language's own way, so it is left out.
describers$summary.textmodel <- function(x) {
  describe(list(fields = names(x), printed = sub("^.*Labels:", "", helpers$printed(x))))
}
