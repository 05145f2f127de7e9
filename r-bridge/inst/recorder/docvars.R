# The arguments that R evaluates among the docvars. Such code can draw, print or count, so it must
# run no more often than it would: the recorder waits for the value that the function itself gets.

AMONG_DOCVARS <- c(
  corpus_subset = "subset", tokens_subset = "subset", dfm_subset = "subset",
  corpus_group = "groups", tokens_group = "groups", dfm_group = "groups",
  textstat_frequency = "groups", topfeatures = "groups",
  corpus_sample = "by", tokens_sample = "by", dfm_sample = "by", findThoughts = "where"
)

# `code` is in a list, as it may be NULL.
among_docvars <- function(name, code, frame, caller) {
  is_thoughts <- name == "findThoughts"
  force(if (is_thoughts) list(frame$model, frame$meta) else frame$x)
  columns <- tryCatch(
    quietly(if (is_thoughts) stm::make.dt(frame$model, frame$meta) else attr(frame$x, "docvars")),
    error = function(error) NULL
  )
  awaited <- list2env(list(name = name, code = code[[1]], value = NOTHING))
  if (!is.call(code[[1]])) { # a name or a constant, which is only looked up
    scope <- if (is.environment(frame$env)) frame$env else caller
    awaited$value <- tryCatch(eval(code[[1]], columns, scope), error = function(error) NOTHING)
  }
  used <- intersect(all.vars(code[[1]]), names(columns))
  list(name = AMONG_DOCVARS[[name]], docvars = as.list(used), awaited = awaited)
}

# A method may pass the code on to another of its generic, so each of them is listened to.
listen <- function(awaited, frame) {
  if (!is.call(awaited$code)) return()
  if (awaited$name == "findThoughts") { # data.table reads `eval(where)`, and never calls eval()
    frame$.overheard <- function(value) overheard(awaited, value)
    do.call(delayedAssign, list("where", call(".overheard", awaited$code), frame, frame))
  } else {
    frame$eval <- function(expr, envir = parent.frame(), enclos = parent.frame()) {
      if (!identical(expr, awaited$code)) return(eval(expr, envir, enclos))
      overheard(awaited, eval(expr, envir, enclos))
    }
  }
}

# Computes `value` as the script's own code, whose calls count, and whose draws are not the function's.
overheard <- function(awaited, value) {
  state <- mget(c("busy", "is_seeded", "awaited"), the)
  on.exit(list2env(state, the))
  the$busy <- FALSE
  force(value)
  if (is.null(awaited$start)) {
    awaited$value <- value
    awaited$start <- list(stream = current_stream(), seed = the$seed)
  }
  value
}

# Returns the argument as it is recorded, once the function has ended.
heard <- function(argument) {
  awaited <- argument$awaited
  failed <- identical(awaited$value, NOTHING)
  c(argument[c("name", "docvars")], failed = failed, described(awaited$code, if (!failed) awaited$value))
}
