# A user's first script: first.R FOLDER TASK, as first.py.
suppressPackageStartupMessages(library(quanteda))
given <- commandArgs(trailingOnly = TRUE)
seeds <- dictionary(file = file.path(given[1], "seeds.yml"))
texts <- corpus_reshape(corpus(as.data.frame(nanoparquet::read_parquet(file.path(given[1], "speeches.parquet")))))
toks <- tokens_remove(tokens(texts, remove_punct = TRUE), stopwords("en"))
x <- dfm(toks)
set.seed(1)
result <- switch(given[2],
  dfm = sum(x),
  textmodel_newsmap = sum(!is.na(predict(newsmap::textmodel_newsmap(x, dfm(tokens_lookup(toks, seeds)))))),
  textstat_collocations = sum(quanteda.textstats::textstat_collocations(toks)$z),
  textstat_simil = sum(as.matrix(quanteda.textstats::textstat_simil(x))),
  fcm = sum(fcm(x)),
  textmodel_lda = sum(seededlda::textmodel_lda(x, 5)$theta[, 1]),
  textstat_keyness = sum(quanteda.textstats::textstat_keyness(dfm_group(x))$chi2),
  textmodel_wordfish = sum(abs(quanteda.textmodels::textmodel_wordfish(dfm_group(x))$theta)),
  stm = length(stm::stm(dfm_trim(x, min_docfreq = 2), K = 3, verbose = FALSE)$theta),
  keyATM = sum(keyATM::keyATM(
    keyATM::keyATM_read(x), model = "base", no_keyword_topics = 2,
    keywords = list(un = c("united", "nations"), world = c("world", "people")),
    options = list(seed = 1)
  )$theta[, 1])
)
cat(sprintf('{"result": %.15g}\n', result))
