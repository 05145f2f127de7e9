call_polisemi <- function(.name, ...) {
  if (!is.character(.name) || length(.name) != 1 || is.na(.name)) {
    stop(polisemi_error(".name must be the name of a function, as one string", sys.call()))
  }
  invoke(.name, list(...), match.call())
}

# Calls a Python function. `call` is what conditions show, and what a model records.
invoke <- function(name, arguments, call) {
  keys <- if (is.null(names(arguments))) character(length(arguments)) else names(arguments)
  values <- lapply(unname(arguments), pack)
  request <- bridge()$Request(name, values, as.list(keys))
  if (is.null(py_to_r(request$error))) {
    wanted <- py_to_r(request$wanted)
    rng <- if ("rng" %in% wanted) local_rng()
    seed <- if ("seed" %in% wanted) lend_stream()
    request$run(seed, rng)
    take_stream_back(py_to_r(request$state))
  }

  for (message in py_to_r(request$warnings)) {
    warning(polisemi_warning(message, call))
  }
  error <- py_to_r(request$error)
  if (!is.null(error)) {
    stop(polisemi_error(error, call))
  }
  value <- unpack(request$value)
  if (startsWith(name, "textmodel_") && is.list(value) && "call" %in% names(value)) {
    value$call <- call
  }
  load_methods(value)
  value
}

# A model prints and predicts only once the package that owns its class is loaded.
load_methods <- function(model) {
  classes <- list(
    seededlda = "textmodel_lda", newsmap = "textmodel_newsmap", wordmap = "textmodel_wordmap",
    LSX = "textmodel_lss", stm = c("STM", "estimateEffect"), keyATM = "keyATM_output",
    quanteda.textmodels = paste0(
      "textmodel_", c("nb", "lr", "svmlin", "wordfish", "wordscores", "affinity", "ca", "lsa")
    )
  )
  for (owner in names(Filter(function(own) inherits(model, own), classes))) {
    keeping_stream(requireNamespace(owner, quietly = TRUE))
  }
}
