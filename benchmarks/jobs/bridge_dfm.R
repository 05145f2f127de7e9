# Saves a dfm of sentences and its seeds: bridge_dfm.R SPEECHES SEEDS OUT
suppressPackageStartupMessages(library(quanteda))
args <- commandArgs(trailingOnly = TRUE)
seeds <- dictionary(file = args[2])
x <- corpus(as.data.frame(nanoparquet::read_parquet(args[1]))) |>
  corpus_reshape(to = "sentences") |>
  tokens(remove_punct = TRUE, remove_numbers = TRUE) |>
  tokens_compound(seeds) |>
  tokens_remove(stopwords("en")) |>
  dfm() |>
  dfm_trim(min_termfreq = 10)

saveRDS(list(x = x, seeds = seeds), args[3], compress = FALSE)
cat(jsonlite::toJSON(list(tokens = sum(x)), auto_unbox = TRUE))
