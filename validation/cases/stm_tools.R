helpers$stm_saved <- function(name) {
  readRDS(file.path(gsub("~+~", " ", here, fixed = TRUE), "..", "tests", "models", "stm", "saved.rds"))[[name]]
}

# Nested lists, without the names and classes that pandas and R put on vectors and matrices.
helpers$stm_bare <- function(x, without = NULL) {
  if (is.data.frame(x)) x <- lapply(x, unlist)
  if (is.list(x)) {
    kept <- if (is.null(names(x))) x else unclass(x)[setdiff(names(x), without)]
    return(list(names = as.character(names(kept)), items = setNames(lapply(kept, helpers$stm_bare), seq_along(kept))))
  }
  if (is(x, "Matrix")) x <- as.matrix(x)
  if (is.matrix(x)) list(shape = dim(x), cells = as.vector(x)) else unname(as.vector(x))
}

helpers$stm_tables <- function(x) sub("(?s)^.*?Coefficients:", "", helpers$printed(x), perl = TRUE)
helpers$stm_printed <- function(x) trimws(helpers$printed(x), "right")

# For functions that pass their options on, in whose names Python has no dots.
with_dots <- function(...) setNames(list(...), gsub("_", ".", ...names()))
helpers$textplot_estimateEffect <- function(...) do.call(plot, with_dots(...))
helpers$searchK <- function(...) do.call(stm::searchK, with_dots(...))
helpers$stm_rows <- function(x, i) x[i, ]

helpers$stm_drawn <- function(x) {
  pdf(NULL)
  on.exit(dev.off())
  if (inherits(x, "selectModel")) plotModels(x) else plot(x)
  TRUE
}
