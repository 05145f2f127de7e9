# What is recorded of one call: where it is, its arguments, the random stream, and its result.

the <- new.env()
the$busy <- FALSE # whether a ported function is running, so that any call is its own
the$is_seeded <- FALSE # whether that function was given a seed of its own
the$calls <- 0L
NOTHING <- new.env()

# The first step of each watched function.
enter <- function(name, package) {
  frame <- parent.frame()
  if (the$busy) return(if (identical(name, the$awaited$name)) listen(the$awaited, frame))
  depth <- sys.parent()
  caller <- parent.frame(2)
  if (name %in% SILENT) return(until_exit(frame, function(value) NULL))
  if (!is_scripts(name, caller, depth)) return()
  if (Sys.getpid() != the$process) {
    file.create(the$forked)
    return()
  }

  if (name %in% c("Arith", "Compare")) name <- as.vector(frame$.Generic)
  written <- sys.call(depth)
  quietly(note_variables())
  arguments <- arguments_of(name, sys.function(depth), written, frame, caller)
  where <- quietly(place_of(name, written, depth))
  settings <- quietly(stored(current_settings()))
  start <- list(stream = current_stream(), seed = the$seed)
  keys <- vapply(arguments, function(one) one$name, "")
  awaited <- NULL
  for (one in arguments) if (!is.null(one$awaited)) awaited <- one$awaited
  if (!is.null(the$awaited <- awaited)) listen(awaited, frame)
  the$is_seeded <- "seed" %in% c(keys, if ("options" %in% keys) names(frame$options))
  earlier_error <- geterrmessage()
  .Internal(seterrmessage(""))
  started <- Sys.time()

  until_exit(frame, function(value) {
    seconds <- as.numeric(Sys.time() - started, units = "secs")
    failed <- identical(value, NOTHING)
    error <- if (failed) geterrmessage() else .Internal(seterrmessage(earlier_error))
    the$awaited <- NULL
    if (!is.null(awaited$start)) start <- awaited$start
    arguments <- lapply(arguments, function(one) if (is.null(one$awaited)) one else heard(one))
    before <- start$stream
    after <- current_stream()
    drew <- !identical(before, after)
    is_picture <- inherits(value, c("ggplot", "keyATM_fig"))
    result <- if (!failed && !is_picture) stored(value)
    the$calls <- the$calls + 1L
    write_event(
      "call", name = name, package = package, file = where$file, line = where$line,
      arguments = arguments, count = length(written) - 1L, result = result, error = if (failed) error, seconds = seconds,
      settings = settings, seed = start$seed, before = if (drew) stored(before),
      after = if (drew) stored(after), lists = word_lists(name)
    )
  })
}

until_exit <- function(frame, finish) {
  the$busy <- TRUE
  leave <- function(value) {
    on.exit(the$busy <- the$is_seeded <- FALSE)
    finish(value)
  }
  step <- as.call(list(leave, as.call(list(returnValue, NOTHING))))
  do.call(on.exit, list(step, TRUE), envir = frame)
}

# The recorder's own use of an object must not be recorded.
quietly <- function(code) {
  was <- the$busy
  the$busy <- TRUE
  on.exit(the$busy <- was)
  code
}

# Another package indexes and converts objects for ends of its own, as all.equal() and str() do.
# That counts only in a function that the script called, such as head() or lapply().
is_scripts <- function(name, caller, depth) {
  home <- topenv(caller)
  if (!isNamespace(home)) return(TRUE)
  if (getNamespaceName(home) %in% PORTED) return(FALSE)
  if (name == "docnames<-") return(FALSE) # which another package's `names<-` leads to
  if (!is.primitive(get0(name, baseenv())) && !grepl("^as[.]|<-$", name)) return(TRUE)
  parents <- sys.parents()
  !isNamespace(topenv(sys.frame(max(0, parents[parents[depth]]))))
}

arguments_of <- function(name, f, written, frame, caller) {
  one <- function(key, code, symbol) {
    if (identical(code[[1]], quote(expr = ))) return(list(name = key))
    if (identical(key, unname(AMONG_DOCVARS[name]))) return(among_docvars(name, code, frame, caller))
    argument(key, code, symbol, frame)
  }
  matched <- match.call(f, written, expand.dots = FALSE, envir = caller)
  found <- list()
  for (key in intersect(names(formals(f)), names(matched))) {
    if (key == "...") {
      codes <- as.list(eval(quote(substitute(list(...))), frame))[-1]
      symbols <- lapply(paste0("..", seq_along(codes)), as.name)
      keys <- names_in_dots(name, f, symbols, names(codes))
      for (i in seq_along(codes)) found <- c(found, list(one(keys[i], codes[i], symbols[[i]])))
    } else {
      code <- list(eval(call("substitute", as.name(key)), frame))
      found <- c(found, list(one(key, code, as.name(key))))
    }
  }
  found
}

# A method such as tokens_group.tokens(x, ...) leaves it to its generic to name the arguments.
names_in_dots <- function(name, f, symbols, given) {
  keys <- if (is.null(given)) character(length(symbols)) else given
  generic <- get0(name, environment(f), inherits = FALSE)
  if (is.function(generic) && identical(names(formals(f))[1:2], c("x", "..."))) {
    marks <- as.list(seq_along(keys))
    names(marks) <- keys
    matched <- tryCatch(match.call(generic, as.call(c(quote(f), 0L, marks))), error = function(e) NULL)
    places <- unlist(as.list(matched)[-1])
    if (!is.null(names(places))) keys[places[places > 0]] <- names(places)[places > 0]
  }
  keys
}

# `code` is in a list, as it may be the empty symbol.
argument <- function(key, code, symbol, frame) {
  found <- list(name = key)
  # An argument that the script's own function passes on may be missing there, and a function need
  # not evaluate its dots.
  is_missing <- eval(call("missing", symbol), frame)
  value <- if (is_missing || startsWith(as.character(symbol), "..")) {
    tryCatch(eval(symbol, frame), error = function(error) NOTHING)
  } else {
    eval(symbol, frame)
  }
  if (identical(value, NOTHING)) {
    return(if (is_missing) found else c(found, failed = TRUE, described(code[[1]], NULL)))
  }
  quietly(c(found, described(code[[1]], value), attachment(key, value)))
}

described <- function(code, value) {
  if (inherits(value, "formula") && length(value) == 3) value[[2]] <- spelt_topics(value)
  found <- list(value = stored(value))
  if (is.language(code) && utils::object.size(code) < LARGE) {
    found$code <- code <- anonymous(code)
    found$text <- paste(trimws(deparse(code, nlines = 5)), collapse = " ")
  }
  if (is.function(value) && isNamespace(home <- topenv(environment(value)))) {
    found$package <- getNamespaceName(home)[[1]]
  } else if (is.name(code) && !exists(as.character(code), globalenv(), inherits = FALSE)) {
    homes <- sub("^package:", "", utils::find(as.character(code)))
    if (any(homes %in% PORTED)) found$package <- homes[homes %in% PORTED][1]
  }
  found
}

# In estimateEffect(1:K ~ party), K is a variable of the script's.
spelt_topics <- function(formula) {
  topics <- tryCatch(eval(formula[[2]], environment(formula)), error = function(error) NULL)
  is_computed <- length(all.vars(formula[[2]])) > 0 && is.numeric(topics) && length(topics) < 1000
  if (is_computed) as.call(c(as.name("c"), as.numeric(topics))) else formula[[2]]
}

# A dictionary's file goes into the record, to be read where the script's folder is not.
attachment <- function(key, path) {
  if (key == "file" && is.character(path) && length(path) == 1 && utils::file_test("-f", path)) {
    list(contents = stored(readBin(path, "raw", file.size(path))))
  }
}

# polisemi has its own editions of these. With R's, a difference can be traced to them.
word_lists <- function(name) {
  if (name %in% c("textstat_readability", "nsyllable")) {
    found <- list(syllable_dictionary = stored(nsyllable::data_syllables_en))
    if (name != "nsyllable") found$wordlists <- stored(quanteda.textstats::data_char_wordlists)
    found
  }
}

# With no stream yet, R starts one from the clock at the first draw. That is done now, to record it.
current_stream <- function() {
  if (!exists(".Random.seed", globalenv(), inherits = FALSE)) {
    quietly(set.seed(NULL))
    the$seed <- NULL
  }
  globalenv()$.Random.seed
}

current_settings <- function() {
  own <- grep("^(quanteda|seededlda|wordmap)_", names(.Options), value = TRUE)
  own <- sort(own[!grepl("_print_|_verbose$|_initialized$", own)], method = "radix")
  found <- list(RNGkind = paste(RNGkind(), collapse = ", "), locale = Sys.getlocale("LC_COLLATE"))
  if (isNamespaceLoaded("seededlda")) found$seededlda_threads <- asNamespace("seededlda")$get_threads()
  found[own] <- lapply(own, getOption)
  lapply(found, function(value) paste(value, collapse = ", "))
}
