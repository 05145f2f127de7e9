# One fit: keyatm.R FOLDER MODEL K ITERATIONS KEYWORDS
suppressPackageStartupMessages({library(quanteda); library(keyATM)})
args <- commandArgs(trailingOnly = TRUE)
x <- readRDS(file.path(args[1], "x.rds"))
keywords <- jsonlite::fromJSON(args[5])
settings <- switch(args[2],
  base = list(),
  covariates = list(covariates_data = docvars(x)["period"], covariates_formula = ~period, standardize = "all"),
  dynamic = list(time_index = x$period, num_states = 2)
)
docs <- keyATM_read(x)
seconds <- system.time(fit <- keyATM(
  docs, args[2], as.integer(args[3]) - length(keywords), keywords, settings,
  options = list(seed = 7, iterations = as.integer(args[4]))
))[["elapsed"]]
writeBin(as.vector(fit$theta), file.path(args[1], "theirs"))
cat(jsonlite::toJSON(list(seconds = seconds), auto_unbox = TRUE))
