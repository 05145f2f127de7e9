# In R the name of the residual topics is a global option.
helpers$textmodel_seededlda <- function(..., residual_name = NULL) {
  before <- options(seededlda_residual_name = residual_name)
  on.exit(options(before))
  textmodel_seededlda(...)
}
