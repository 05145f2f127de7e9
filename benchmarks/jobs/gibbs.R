# 110 sweeps on one thread: gibbs.R SPEECHES UNIT K THETA
suppressPackageStartupMessages({library(quanteda); library(seededlda)})
options(seededlda_threads = 1)
args <- commandArgs(trailingOnly = TRUE)
x <- corpus(as.data.frame(nanoparquet::read_parquet(args[1]))) |>
  corpus_reshape(to = args[2]) |>
  tokens(remove_punct = TRUE, remove_numbers = TRUE) |>
  tokens_remove(stopwords("en")) |>
  dfm() |>
  dfm_trim(min_termfreq = 10) |>
  dfm_subset(min_ntoken = 1)

set.seed(1234)
seconds <- system.time(model <- textmodel_lda(x, as.integer(args[3]), max_iter = 100))[["elapsed"]]
writeBin(as.vector(model$theta), args[4])
cat(jsonlite::toJSON(list(seconds = seconds), auto_unbox = TRUE))
