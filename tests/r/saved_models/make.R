# Saves the models that tests/r/test_verify.py refits. Run it with each build of seededlda:
#   Rscript tests/r/saved_models/make.R tests/r/saved_models/gcc.rds
suppressPackageStartupMessages({
  library(quanteda)
  library(seededlda)
})
options(seededlda_threads = 1)

# quanteda records the user's name and folder in every object.
anonymous <- function(x) {
  x@meta$system <- x@meta$system["package-version"]
  x
}
scrubbed <- function(model) {
  for (name in intersect(c("data", "dictionary"), names(model))) {
    model[[name]] <- anonymous(model[[name]])
  }
  model
}

set.seed(1)
words <- paste0(rep(c("tax", "war", "law"), each = 100), 1:100)
sentences <- replicate(400, sample(words, rpois(1, 4), TRUE, rep(rgamma(3, 1), each = 100)))
toks <- as.tokens(setNames(sentences, paste0("s", 1:400)))
x <- dfm(toks)
x@docvars$docid_ <- factor(rep(1:40, each = 10))
seeds <- dictionary(list(economy = "tax1*", defense = c("war1*", "war2")))
y <- dfm_lookup(x, seeds)

fit <- function(call) {
  set.seed(42)
  scrubbed(suppressWarnings(call))
}
priors <- c(0.3, 1 / 3, 2)
models <- list(plain = fit(textmodel_lda(x, 3, max_iter = 100)))
models$seeded <- fit(textmodel_seededlda(
  x, seeds, valuetype = "fixed", residual = 1, weight = 0.013, min_termfreq = 5, max_iter = 105
))
models$adjusted <- fit(textmodel_lda(x, 3, alpha = priors, adjust_alpha = 0.7, max_iter = 100))
if (basename(commandArgs(TRUE)) == "gcc.rds") {
  models <- c(models, list(
    sequential = fit(textmodel_seqlda(x, 3, beta = priors, auto_iter = TRUE)),
    applied = fit(textmodel_lda(x[1:50, ], model = models$seeded, max_iter = 100)),
    updated = fit(textmodel_lda(x[, 200:1], model = models$plain, update_model = TRUE)),
    newsmap = fit(newsmap::textmodel_newsmap(x, y, smooth = 0.5, boolean = T, entropy = "local")),
    wordmap = fit(wordmap::textmodel_wordmap(x, y, smooth = priors[1], residual = TRUE)),
    y = anonymous(y)
  ))
}
saveRDS(models, commandArgs(TRUE), compress = "xz")
