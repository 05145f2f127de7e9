# Runs a script as Rscript would, one statement after another.

record_script <- function(script, record) {
  open_store(record)
  the$process <- Sys.getpid()
  the$forked <- tempfile()
  write_event(
    "start", script = basename(script), version = format(getRversion()),
    platform = R.version$platform, encoding = current_encoding()
  )
  reg.finalizer(the, function(the) finish(the$error), onexit = TRUE) # also after quit()
  options(keep.source = TRUE, device = function(...) grDevices::pdf(NULL))
  watch_packages()
  watch_seeds()
  pose_as(script)
  the$error <- tryCatch(
    {
      run_script(script)
      NULL
    },
    error = function(error) {
      message("Error: ", conditionMessage(error))
      conditionMessage(error)
    },
    interrupt = function(condition) "it was interrupted"
  )
}

current_encoding <- function() {
  found <- l10n_info()
  if (found$`UTF-8`) "UTF-8" else c(found$codeset, paste0("cp", found$codepage))[1]
}

run_script <- function(script) {
  switch(tolower(tools::file_ext(script)),
    ipynb = run_jupyter(script),
    rmd = , qmd = run_markdown(script),
    run_statements(parse(script, keep.source = TRUE))
  )
}

run_statements <- function(statements, may_fail = FALSE, chosen = seq_along(statements)) {
  for (i in chosen) {
    the$statement <- attr(statements, "srcref")[[i]]
    the$code <- statements[[i]]
    if (may_fail) try(run_statement(statements[i])) else run_statement(statements[i])
    if (the$busy) stop("the recorder lost track of a call")
    quietly(note_variables())
  }
}

run_statement <- function(statement) {
  the$depth <- sys.nframe() + 3L
  result <- withVisible(eval(statement, globalenv()))
  if (result$visible) eval(quote(print(value)), result, globalenv())
}

finish <- function(error) {
  if (Sys.getpid() != the$process) return()
  the$busy <- TRUE
  if (!is.null(the$statement)) note_variables()
  write_variables()
  where <- if (!is.null(the$statement)) place(attr(the$statement, "srcfile"), the$statement[7])
  icu <- if (isNamespaceLoaded("stringi")) suppressWarnings(stringi::stri_info()$ICU.version)
  write_event(
    "end", error = error, file = where$file, line = where$line, forked = file.exists(the$forked),
    icu = icu
  )
}

# stm() sets the seed itself. A seed that it drew from an unseeded stream repeats nothing.
watch_seeds <- function() {
  original <- set.seed
  seeding <- function(seed, ...) {
    original(seed, ...)
    if (!the$busy || the$is_seeded) the$seed <- if (!is.null(seed)) as.integer(seed)
    invisible()
  }
  rebind("set.seed", seeding, baseenv())
}

# Scripts ask for their own path, whether they are the main program, and to end early.
pose_as <- function(script) {
  given <- commandArgs()
  given <- sub("^--file=.*", "", given[seq_len(match("--args", given) - 1)])
  given <- c(given[nzchar(given)], paste0("--file=", gsub(" ", "~+~", script)))
  rebind("commandArgs", function(trailingOnly = FALSE) if (trailingOnly) character() else given, baseenv())

  count <- sys.nframe
  rebind("sys.nframe", place = baseenv(), function() {
    if (identical(parent.frame(), globalenv())) max(0L, count() - 1L - the$depth) else sys.parent()
  })

  end <- quit
  ending <- function(save = "default", status = 0, runLast = TRUE) {
    the$error <- if (status != 0) paste("it ended with status", status)
    end(save, 0, runLast)
  }
  for (name in c("q", "quit")) rebind(name, ending, baseenv())
}
