# files.R make FOLDER SPEECHES | time FOLDER METHOD | check FOLDER METHOD
suppressPackageStartupMessages(library(quanteda))
args <- commandArgs(trailingOnly = TRUE)
path <- function(...) file.path(args[2], paste0(paste(..., sep = "-"), ".rds"))
seconds <- function(code) system.time(code)[["elapsed"]]
figures <- list(done = 1)

if (args[1] == "make") {
  toks <- corpus(as.data.frame(nanoparquet::read_parquet(args[3]))) |>
    corpus_reshape() |>
    tokens(remove_punct = TRUE, remove_numbers = TRUE) |>
    tokens_remove(stopwords("en"))
  saveRDS(toks, path("tokens", "none"), compress = FALSE)
  saveRDS(dfm_trim(dfm(toks), min_termfreq = 10), path("dfm", "none"), compress = FALSE)
} else if (args[1] == "time") {
  figures <- list()
  for (name in c("tokens", "dfm")) {
    x <- readRDS(path(name, "none"))
    compress <- if (args[3] == "none") FALSE else args[3]
    figures[[paste("write", name)]] <- seconds(saveRDS(x, path(name, args[3]), compress = compress))
    figures[[paste("read", name)]] <- seconds(readRDS(path(name, args[3])))
  }
} else {
  same <- function(name) identical(readRDS(path(name, "ours")), readRDS(path(name, "none")))
  figures <- list(identical = same("tokens") && same("dfm"))
}
cat(jsonlite::toJSON(figures, auto_unbox = TRUE))
