# Makes the functions of the ported packages report their calls. Each keeps its own frame, so
# substitute(), parent.frame() and match.call() give what they would without the recorder.

PORTED <- c(
  "quanteda", "quanteda.textstats", "quanteda.textmodels", "quanteda.textplots",
  "quanteda.sentiment", "seededlda", "newsmap", "wordmap", "LSX", "stm", "keyATM", "nsyllable"
)

# These give no result to check, and what they call is not the script's own.
SILENT <- c(
  "print", "show", "format", "quanteda_options", "info_tbb", "s", "makepredictcall", "initialize",
  "coerce"
)

watch_packages <- function() {
  for (package in c(PORTED, "stopwords")) {
    if (isNamespaceLoaded(package)) watch_package(package)
    setHook(packageEvent(package, "onLoad"), watch_package)
  }
}

watch_package <- function(package, ...) {
  space <- asNamespace(package)
  write_event("package", name = package, version = getNamespaceVersion(space)[["version"]])
  is_own <- function(f) typeof(f) == "closure" && identical(environment(f), space)

  methods <- getNamespaceInfo(space, "S3methods")
  for (row in seq_len(nrow(methods))) {
    generic <- methods[[row, 1]]
    name <- methods[[row, 3]]
    f <- if (is.character(name)) space[[name]]
    if (is_own(f) && is.na(methods[[row, 4]])) {
      rebind(name, watched(f, generic, package), space)
      register(generic, methods[[row, 2]], space[[name]], space)
    }
  }

  exports <- if (package == "stopwords") "stopwords" else getNamespaceExports(space)
  for (name in setdiff(exports, methods[, 3])) {
    f <- space[[name]]
    # A generic is left to its methods, which know the arguments' names.
    if (is_own(f) && !isS4(f) && !"UseMethod" %in% all.names(body(f))) {
      rebind(name, watched(f, name, package), space)
      attached <- paste0("package:", package) # already, if a profile loaded it
      if (attached %in% search()) rebind(name, space[[name]], as.environment(attached))
    }
  }

  for (name in ls(space, all.names = TRUE, pattern = "^[.]__T__")) {
    watch_s4(space[[name]], package, is_own)
  }
}

register <- function(generic, class, method, space) {
  f <- get0(generic, space, mode = "function")
  if (methods::is(f, "genericFunction")) f <- methods::finalDefaultMethod(f@default)
  home <- if (typeof(f) == "closure") topenv(environment(f)) else baseenv()
  assign(paste0(generic, ".", class), method, home[[".__S3MethodsTable__."]])
}

# A method stands in its package's table, and in those from which its generic dispatches.
watch_s4 <- function(table, package, is_own) {
  for (label in names(table)) {
    method <- table[[label]]
    if (!is_own(method)) next
    generic <- method@generic
    method@.Data <- watched(method@.Data, as.vector(generic), package)
    home <- environment(methods::getGeneric(generic))
    for (place in list(table, home$.MTable, home$.AllMTable)) {
      for (key in names(place)) {
        if (identical(place[[key]], table[[label]]) && !identical(place, table)) place[[key]] <- method
      }
    }
    rebind(label, method, table)
  }
}

rebind <- function(name, value, place) {
  force(value)
  unlockBinding(name, place)
  assign(name, value, place)
  lockBinding(name, place)
}

# The body stays in its compiled form, so that R takes as long as it would.
watched <- function(f, name, package) {
  compiled <- .Internal(bodyCode(f))
  start <- as.call(list(enter, name, package))
  as.function(c(formals(f), as.call(list(as.name("{"), start, compiled))), environment(f))
}
