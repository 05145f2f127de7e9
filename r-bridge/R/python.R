# What is found once in a session.
the <- new.env(parent = emptyenv())

# The Python end of this package. Its results stay Python objects until they are unpacked.
bridge <- function() {
  if (is.null(the$bridge)) {
    the$bridge <- tryCatch(
      reticulate::import("polisemi.r.bridge", convert = FALSE),
      error = function(error) {
        stop(polisemi_error(paste0(
          "cannot load the Python library polisemi. Install it in a Python environment, set ",
          "RETICULATE_PYTHON to that environment's python, and restart R.\n",
          conditionMessage(error)
        )))
      }
    )
  }
  the$bridge
}

has_polisemi <- function() {
  tryCatch(!is.null(bridge()), polisemi_error = function(error) FALSE)
}

polisemi_error <- function(message, call = NULL) {
  errorCondition(message, class = "polisemi_error", call = call)
}

polisemi_warning <- function(message, call = NULL) {
  warningCondition(message, class = "polisemi_warning", call = call)
}
