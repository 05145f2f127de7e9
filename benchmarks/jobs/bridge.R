# One seeded fit on one thread: bridge.R polisemi|seededlda DFM MAX_ITER RESULT
suppressPackageStartupMessages(library(quanteda))
options(seededlda_threads = 1)
args <- commandArgs(trailingOnly = TRUE)
given <- readRDS(args[2])
elapsed <- function(code) system.time(suppressWarnings(code))[["elapsed"]]
fit <- function(...) getExportedValue(args[1], "textmodel_seededlda")(...)

# A first fit to one word for each topic costs only the loading of packages, Python and kernels.
keys <- names(given$seeds)
start <- elapsed(fit(dfm(tokens(keys)), dictionary(as.list(setNames(keys, keys))), max_iter = 100))

set.seed(1234)
seconds <- elapsed(model <- fit(given$x, given$seeds, max_iter = as.integer(args[3])))
topics <- as.integer(seededlda::topics(model))
writeBin(c(model$theta, replace(topics, is.na(topics), 0), runif(1)), args[4])
cat(jsonlite::toJSON(list(start = start, seconds = seconds), auto_unbox = TRUE))
