# In R the name of the residual topics is a global option, and padding is always kept.
helpers$textmodel_seededlda <- function(..., residual_name = NULL, remove_padding = FALSE) {
  stopifnot(!remove_padding)
  before <- options(seededlda_residual_name = residual_name)
  on.exit(options(before))
  textmodel_seededlda(...)
}
