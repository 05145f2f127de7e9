# One fit: stm.R DFM K UNIT THETA
suppressPackageStartupMessages({library(quanteda); library(stm)})
args <- commandArgs(trailingOnly = TRUE)
x <- readRDS(args[1])
seconds <- system.time(
  model <- stm(x, K = as.integer(args[2]), prevalence = ~ factor(year), verbose = FALSE,
               control = list(recoverEG = args[3] == "speeches"))
)[["elapsed"]]
writeBin(as.vector(model$theta), args[4])
figures <- list(seconds = seconds, bound = tail(model$convergence$bound, 1))
cat(jsonlite::toJSON(figures, auto_unbox = TRUE))
