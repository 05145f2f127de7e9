# Records what stm and ldatuning say of LDA models, which polisemi repeats draw for draw.
# Run from the project's folder: Rscript tests/models/topic_quality/make.R
library(quanteda)

x <- data_corpus_inaugural[41:59] |>
  corpus_reshape("paragraphs") |>
  tokens(remove_punct = TRUE) |>
  tokens_remove(stopwords("en")) |>
  dfm() |>
  dfm_subset(min_ntoken = 1)
setClass("Fit", representation(beta = "matrix", k = "numeric"))

answers <- function(k, min_termfreq) {
  x <- dfm_subset(dfm_trim(x, min_termfreq = min_termfreq), min_ntoken = 1)
  set.seed(1)
  logbeta <- unname(log(seededlda::textmodel_lda(x, k, max_iter = 100)$phi))
  documents <- apply(as.matrix(x), 1, \(row) unname(rbind(which(row > 0), as.integer(row[row > 0]))),
                     simplify = FALSE)
  size <- list(K = k, V = nfeat(x), wcounts = list(x = unname(colSums(x))))
  model <- structure(class = "STM", list(
    beta = list(logbeta = list(logbeta)), vocab = featnames(x), settings = list(dim = size)
  ))
  fit <- list(new("Fit", beta = logbeta, k = k))
  list(
    k = k,
    min_termfreq = min_termfreq,
    coherence = stm::semanticCoherence(model, documents),
    coherence_25 = stm::semanticCoherence(model, documents, M = 25),
    exclusivity = stm::exclusivity(model),
    exclusivity_25_0.4 = stm::exclusivity(model, M = 25, frexw = 0.4),
    frex = stm::labelTopics(model, n = 10)$frex,
    frex_0.2 = stm::labelTopics(model, n = 10, frexweight = 0.2)$frex,
    frex_unshrunk = t(matrix(featnames(x)[stm::calcfrex(logbeta)[1:10, ]], 10)),
    cao = ldatuning::CaoJuan2009(fit),
    deveaud = ldatuning::Deveaud2014(fit)
  )
}

packages <- c("stm", "ldatuning", "seededlda")
jsonlite::write_json(
  list(versions = sapply(packages, \(name) format(packageVersion(name)), simplify = FALSE),
       models = list(answers(3, 1), answers(7, 5))),
  "tests/models/topic_quality/answers.json", auto_unbox = TRUE, digits = NA
)
