# Screening with a loop over afe(): screen.R SPEECHES SEEDS CANDIDATES OUT.
suppressPackageStartupMessages({library(quanteda); library(newsmap)})
paths <- commandArgs(trailingOnly = TRUE)
seeds <- as.list(dictionary(file = paths[2]))
candidates <- as.list(dictionary(file = paths[3]))
toks <- corpus(as.data.frame(nanoparquet::read_parquet(paths[1]))) |>
  corpus_reshape(to = "sentences") |>
  tokens(remove_punct = TRUE, remove_numbers = TRUE) |>
  tokens_compound(dictionary(Map(c, seeds, candidates))) |>
  tokens_remove(stopwords("en"))
x <- dfm_trim(dfm(toks), min_termfreq = 10)

entropy <- function(seeds) afe(x, dfm(tokens_lookup(toks, dictionary(seeds))))
changes <- c()
seconds <- system.time({
  without <- entropy(seeds)
  for (topic in names(candidates)) for (word in candidates[[topic]]) {
    more <- seeds
    more[[topic]] <- c(more[[topic]], word)
    changes <- c(changes, entropy(more) - without)
  }
})[["elapsed"]]
peak <- as.numeric(gsub("\\D", "", grep("VmHWM", readLines("/proc/self/status"), value = TRUE)))
writeBin(changes, paths[4])
cat(jsonlite::toJSON(list(seconds = seconds, memory = peak / 2^20), auto_unbox = TRUE))
