# The recorder changes the packages that it watches, so it gets a process of its own.
record <- function(script, file = NULL) {
  check_name(script, "script")
  if (!utils::file_test("-f", script)) refuse(script, " is not a file: check the name and the folder")
  if (is_record(script) || !tolower(tools::file_ext(script)) %in% c("r", "rmd", "qmd", "ipynb")) {
    refuse("script must be an .R, .Rmd, .qmd or .ipynb file, got ", script)
  }
  if (is.null(file)) file <- paste0(tools::file_path_sans_ext(script), ".record")
  check_name(file, "file")
  if (!dir.exists(dirname(file))) refuse("cannot write ", file, ": its folder does not exist")
  check_replaceable(file)

  target <- normalizePath(file, mustWork = FALSE)
  draft <- tempfile(".part", normalizePath(dirname(target)))
  on.exit(unlink(draft))
  if (!file.create(draft, showWarnings = FALSE)) refuse("cannot write in the folder of ", file)
  if (file.exists(target)) Sys.chmod(draft, file.mode(target) | "200", use_umask = FALSE)
  status <- run_recorder(normalizePath(script), draft)
  end <- last_event(draft)
  if (!identical(end$event, "end")) {
    refuse("R ended with status ", status, " while it ran ", script, ", so no record was written")
  }
  check_replaceable(file) # which the script may have written
  if (!file.rename(draft, target)) refuse("cannot replace ", file)
  if (!is.null(end$error)) {
    where <- if (!is.null(end$line)) sprintf(" (%s, line %d)", end$file, end$line)
    warning(polisemi_warning(paste0(
      "the script stopped early", where, ", and ", file, " has only what ran: ", end$error
    )))
  }
  invisible(file)
}

refuse <- function(...) stop(polisemi_error(paste0(...)))

check_name <- function(value, name) {
  if (!is.character(value) || length(value) != 1 || is.na(value) || !nzchar(value)) {
    refuse(name, " must be the name of one file")
  }
}

check_replaceable <- function(file) {
  if (file.exists(file) && !is_record(file)) {
    refuse(file, " is there, and is no record: choose another name")
  }
}

is_record <- function(file) {
  heading <- charToRaw("polisemi record ")
  !dir.exists(file) && identical(readBin(file, "raw", length(heading)), heading)
}

# R CMD check's R_TESTS names a file that a new R would look for in vain.
run_recorder <- function(script, draft) {
  before <- Sys.getenv(c("R_LIBS", "R_TESTS"), unset = NA)
  on.exit({
    Sys.unsetenv(names(before))
    if (!all(is.na(before))) do.call(Sys.setenv, as.list(before[!is.na(before)]))
  })
  Sys.setenv(R_LIBS = paste(.libPaths(), collapse = .Platform$path.sep), R_TESTS = "")
  recorder <- system.file("recorder", "main.R", package = "polisemi", mustWork = TRUE)
  system2(file.path(R.home("bin"), "Rscript"), shQuote(c(recorder, script, draft)), stdin = nullfile())
}

# inst/recorder/store.R describes the file.
last_event <- function(file) {
  connection <- file(file, "rb")
  on.exit(close(connection))
  readLines(connection, 1)
  last <- NULL
  while (length(letter <- readBin(connection, "raw"))) {
    size <- readBin(connection, "double", endian = "little")
    if (!length(size) || length(entry <- readBin(connection, "raw", size)) < size) return(NULL)
    last <- if (letter == charToRaw("E")) entry
  }
  if (!is.null(last)) unserialize(memDecompress(last, "gzip"))
}
