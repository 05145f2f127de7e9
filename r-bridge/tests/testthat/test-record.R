local_script <- function(..., frame = parent.frame()) {
  script <- file.path(withr::local_tempdir(.local_envir = frame), "my study.R")
  writeLines(c(...), script)
  script
}

test_that("a script is recorded beside itself, with the session's libraries", {
  library <- withr::local_tempdir()
  withr::local_libpaths(library, action = "prefix")
  script <- local_script(sprintf("stopifnot(basename(.libPaths()[1]) == '%s')", basename(library)))
  before <- Sys.getenv()
  expect_no_warning(file <- record(script))
  expect_equal(dir(dirname(script), all.files = TRUE, no.. = TRUE), basename(c(script, file)))
  expect_equal(basename(file), "my study.record")
  expect_equal(last_event(file)$event, "end")
  expect_equal(Sys.getenv(), before)
})

test_that("a script that stops early is recorded, and one that crashes leaves the old record", {
  script <- local_script("x <- 1", "stop('no data')")
  expect_warning(file <- record(script), "line 2.*no data", class = "polisemi_warning")
  kept <- tools::md5sum(file)
  writeLines("tools::pskill(Sys.getpid(), tools::SIGTERM)", script)
  expect_error(record(script), "no record was written", class = "polisemi_error")
  expect_equal(tools::md5sum(file), kept)
  expect_length(dir(dirname(script), all.files = TRUE, no.. = TRUE), 2)
})

test_that("no other file is replaced", {
  script <- local_script("x <- 1")
  expect_error(record(script, script), "is no record")
  expect_error(record(script, dirname(script)), "is no record")
  expect_equal(readLines(script), "x <- 1")
  expect_error(record("missing.R"), "is not a file")
  expect_error(record(script, NA), "name of one file")
})
