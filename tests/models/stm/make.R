# Saves R's models of inaugural addresses, and results of them, in saved.rds. Run it in this folder.
library(quanteda)
library(stm)
x <- dfm(tokens_remove(tokens(data_corpus_inaugural[11:58], remove_punct = TRUE), stopwords("en")))
corpus <- convert(dfm_keep(x, names(topfeatures(x, 40))), to = "stm")
documents <- corpus$documents
vocab <- corpus$vocab
meta <- with(corpus$meta, data.frame(
  year = Year, party = ifelse(Party == "Democratic", "left", "Right"),
  era = cut(Year, 3, c("early", "middle", "late")), length = ntoken(x, remove_padding = TRUE) / 1000,
  row.names = NULL
))
fit <- function(...) {
  model <- stm(documents, vocab, data = meta, max.em.its = 10, verbose = FALSE, seed = 1, ...)
  model$settings$call <- quote(stm(documents, vocab))
  model
}
models <- list(
  plain = fit(K = 3), prevalence = fit(K = 4, prevalence = ~ party + s(year, 4)),
  content = fit(K = 3, prevalence = ~year, content = ~party),
  additive = fit(K = 3, content = ~era, interactions = FALSE, kappa.prior = "Jeffreys")
)
set.seed(1)
effect <- estimateEffect(1:2 ~ party + s(year, 4), models$prevalence, meta, nsims = 2)
environment(effect$formula) <- globalenv()
attr(effect$modelframe, "terms") <- NULL
results <- list(
  effect = effect, summary = summary(effect), labels = labelTopics(models$content),
  sage = sageLabels(models$content, 2), corr = topicCorr(models$prevalence),
  thoughts = findThoughts(models$plain, names(documents)),
  search = searchK(documents, vocab, 3:4, max.em.its = 2, verbose = FALSE),
  select = selectModel(documents, vocab, 3, runs = 2, N = 1, max.em.its = 2, verbose = FALSE)
)
saved <- c(models, list(documents = documents, vocab = vocab, meta = meta, results = results))
saveRDS(saved, "saved.rds", compress = "xz")
