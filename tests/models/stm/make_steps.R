# Writes steps.rds: starts and single iterations of stm 1.3.7, on the inaugural addresses.
suppressPackageStartupMessages({library(quanteda); library(stm)})
x <- tokens(data_corpus_inaugural[44:59], remove_punct = TRUE) |>
  tokens_remove(stopwords("en")) |> dfm() |> dfm_trim(min_termfreq = 40)
given <- convert(x, "stm")
meta <- data.frame(year = x$Year, party = as.character(x$Party))
fit <- function(...) stm(given$documents, given$vocab, 3, data = meta, verbose = FALSE, ...)
invisible(suppressWarnings(glmnet::glmnet(diag(3), 1:3, family = "poisson", maxit = 100, thresh = 0.1)))
set.seed(4)
models <- list(random = fit(init.type = "Random", max.em.its = 0))
after <- runif(1)
models$start <- fit(max.em.its = 0)
models$lda <- fit(init.type = "LDA", seed = 1, max.em.its = 0)
models$step <- fit(prevalence = ~ year + party, content = ~ party, max.em.its = 1)
models$whole <- fit(prevalence = ~ party)
saveRDS(list(documents = given$documents, vocab = given$vocab, meta = meta, after = after, models = models),
        "steps.rds", compress = "xz")
