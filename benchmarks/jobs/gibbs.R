# 110 sweeps for each k: gibbs.R SPEECHES UNIT THREADS THETA K...
suppressPackageStartupMessages({library(quanteda); library(seededlda)})
args <- commandArgs(trailingOnly = TRUE)
threads <- as.integer(args[3])
options(seededlda_threads = threads)
if (threads > 1 && !seededlda::info_tbb()$enabled) {
  stop("this seededlda has no threads: install TBB with its headers, then seededlda from source")
}
x <- corpus(as.data.frame(nanoparquet::read_parquet(args[1]))) |>
  corpus_reshape(to = args[2]) |>
  tokens(remove_punct = TRUE, remove_numbers = TRUE) |>
  tokens_remove(stopwords("en")) |>
  dfm() |>
  dfm_trim(min_termfreq = 10) |>
  dfm_subset(min_ntoken = 1)

figures <- list()
for (k in as.integer(args[-(1:4)])) {
  set.seed(1234)
  figures[[paste("seconds", k)]] <- system.time(
    model <- textmodel_lda(x, k, max_iter = 100, batch_size = if (threads > 1) 0.01 else 1)
  )[["elapsed"]]
  writeBin(as.vector(model$theta), args[4])
}
cat(jsonlite::toJSON(figures, auto_unbox = TRUE))
