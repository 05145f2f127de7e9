# The script's global variables: when each was last changed, and what it holds at the end.

variables <- new.env()
the$changes <- 0L

note_variables <- function() {
  user <- globalenv()
  now <- setdiff(ls(user, sorted = FALSE), "*tmp*")
  rm(list = setdiff(names(variables), now), envir = variables)
  is_new <- function(name) {
    !bindingIsActive(name, user) &&
      (is.null(variables[[name]]) || !identical(variables[[name]]$value, user[[name]]))
  }
  changed <- Filter(is_new, now)
  if (length(changed) > 1) changed <- changed[order(match(changed, all.names(the$code)))]
  for (name in changed) {
    value <- user[[name]]
    the$changes <- the$changes + 1L
    where <- place(attr(the$statement, "srcfile"), the$statement[7])
    variables[[name]] <- c(
      list(value = value, turn = the$changes, calls = the$calls, code = the$code, seed = the$seed),
      where
    )
    known <- if (inherits(value, "tokens_xptr") || recent_place(value)) stored(value)
    write_event("assigned", name = name, value = known)
  }
}

write_variables <- function() {
  found <- as.list(variables)
  for (name in names(found)[order(vapply(found, function(one) one$turn, 0L))]) {
    one <- found[[name]]
    if (!is.function(one$value) && !is.environment(one$value) && !inherits(one$value, "ggplot")) {
      makers <- makers_of(name, one$code)
      uses <- all.names(as.expression(if (length(makers)) lapply(makers, `[[`, 3) else one$code))
      write_event(
        "variable", name = name, value = stored(one$value), file = one$file, line = one$line,
        calls = one$calls, uses = as.list(unique(uses)), seed = one$seed,
        counts = is_counter(name, makers, one$code)
      )
    }
  }
}

# The assignments to a variable within a statement, and the loops over it.
makers_of <- function(name, code) {
  if (!is.call(code) || !name %in% all.names(code)) return(list())
  verb <- if (is.name(code[[1]])) as.character(code[[1]]) else ""
  sets <- verb %in% c("<-", "<<-", "=", "for") && identical(all.vars(code[[2]])[1], name)
  inner <- lapply(Filter(is.call, as.list(code)), makers_of, name = name)
  c(if (sets) list(code), unlist(inner, recursive = FALSE))
}

is_counter <- function(name, makers, code) {
  step <- call("+", as.name(name), 1)
  is_while <- is.call(code) && identical(code[[1]], quote(`while`)) && name %in% all.vars(code[[2]])
  counts <- function(maker) {
    identical(maker[[1]], quote(`for`)) || (is_while && identical(maker[[3]], step))
  }
  length(makers) > 0 && all(vapply(makers, counts, NA))
}
