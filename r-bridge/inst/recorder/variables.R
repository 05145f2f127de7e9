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
    variables[[name]] <- c(list(value = value, turn = the$changes, calls = the$calls), where)
    known <- if (inherits(value, "tokens_xptr") || recent_place(value)) stored(value)
    write_event("assigned", name = name, value = known)
  }
}

write_variables <- function() {
  found <- as.list(variables)
  for (name in names(found)[order(vapply(found, function(one) one$turn, 0L))]) {
    one <- found[[name]]
    if (!is.function(one$value) && !is.environment(one$value) && !inherits(one$value, "ggplot")) {
      write_event(
        "variable", name = name, value = stored(one$value), file = one$file, line = one$line,
        calls = one$calls
      )
    }
  }
}
