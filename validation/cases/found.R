helpers$with_featnames <- function(x, value) `colnames<-`(x, value)
helpers$by_both <- function(x, ...) {
  groups <- interaction(docvars(x, c(...)), drop = TRUE)
  if (is.dfm(x)) dfm_group(x, groups) else tokens_group(x, groups)
}
