# Times R code: timer.R FOLDER DATA TASKS, as timer.py does. quanteda uses every core.
suppressPackageStartupMessages({
  library(quanteda); library(quanteda.textstats); library(seededlda); library(newsmap); library(wordmap)
  library(quanteda.textmodels)
})
suppressWarnings(suppressMessages(stringi::stri_locale_set("en_US"))) # the C locale cuts words at dots
paths <- commandArgs(trailingOnly = TRUE)
enough <- 0.1

megabytes <- function(field) {
  as.numeric(gsub("\\D", "", grep(field, readLines("/proc/self/status"), value = TRUE))) / 1024
}

say <- function(line) {
  cat("\ntimer: ", line, "\n", sep = "")
  flush(stdout())
}

sizes <- function(result) {
  if (is.tokens(result)) return(c(ndoc(result), sum(lengths(result)), length(types(result))))
  if (is.dfm(result) || is.fcm(result)) return(c(dim(result), sum(result@x)))
  if (is.factor(result)) return(c(length(result), 0))
  if (is.character(result)) return(c(length(result), sum(stringi::stri_length(result), na.rm = TRUE)))
  if (is(result, "Matrix")) result <- as.matrix(result)
  if (is.list(result) && !is.data.frame(result)) return(length(result))
  if (!is.list(result) && !is.atomic(result)) return(numeric())
  numbers <- unlist(Filter(is.numeric, if (is.list(result)) unclass(result) else list(result)), use.names = FALSE)
  c(NROW(result), sum(abs(as.numeric(numbers[is.finite(numbers)]))))
}

# Holds only the objects of the current call, because R's collector looks through all.
scope <- new.env()
prepare <- function(code) {
  files <- file.path(paths[1], paste0(all.vars(code), ".rds"))
  needed <- all.vars(code)[file.exists(files)]
  rm(list = setdiff(ls(scope), needed), envir = scope)
  for (name in setdiff(needed, ls(scope))) scope[[name]] <- readRDS(file.path(paths[1], paste0(name, ".rds")))
  list2env(list(folder = paths[1], data = paths[2]), scope)
}

measure <- function(text) {
  steps <- str2expression(text)
  prepare(steps)
  eval(head(steps, -1), scope)
  code <- steps[[length(steps)]]
  short <- basename(paths[1]) == "short"
  if (short) eval(code, scope)
  # R reuses memory that it has freed, which the process's peak does not show.
  heap <- if (!short) sum(gc(reset = TRUE)[, 2])
  cat("5", file = "/proc/self/clear_refs")
  before <- megabytes("VmRSS")
  times <- numeric()
  say("started")
  while (sum(times) < enough && length(times) < 100) {
    result <- NULL
    set.seed(1)
    started <- unclass(Sys.time())
    result <- eval(code, scope)
    ended <- unclass(Sys.time())
    times <- c(times, ended - started)
    if (length(times) == 1) {
      memory <- max(megabytes("VmHWM") - before, if (!short) sum(gc(full = FALSE)[, 6]) - heap)
    }
  }
  list(seconds = median(times), memory = memory, sizes = I(sizes(result)))
}

for (text in unlist(jsonlite::read_json(paths[3])$codes)) {
  figures <- tryCatch(suppressWarnings(measure(text)), error = function(e) list(error = conditionMessage(e)))
  say(jsonlite::toJSON(figures, auto_unbox = TRUE, digits = NA))
}
