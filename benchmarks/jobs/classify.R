# What `polisemi classify --exhaustive` does, less its report and its check of the seeds:
# classify.R SPEECHES SEEDS OUT MODEL LANGUAGE MIN_TERMFREQ
suppressPackageStartupMessages(library(quanteda))
suppressWarnings(suppressMessages(stringi::stri_locale_set("en_US"))) # the C locale cuts words at dots
given <- setNames(as.list(commandArgs(trailingOnly = TRUE)), c("speeches", "seeds", "out", "model", "language", "cut"))

seeds <- dictionary(file = given$seeds)
if (given$language == "ja") seeds <- dictionary_tokenize(seeds, remove_punct = TRUE)
sentences <- corpus_reshape(corpus(as.data.frame(nanoparquet::read_parquet(given$speeches))), to = "sentences")
toks <- tokens_compound(tokens(sentences, remove_punct = TRUE, remove_numbers = TRUE), seeds)
toks <- tokens_remove(toks, stopwords(given$language, if (given$language == "ja") "stopwords-iso" else "snowball"))
x <- dfm_trim(dfm(toks), min_termfreq = as.integer(given$cut))

if (given$model == "newsmap") {
  model <- newsmap::textmodel_newsmap(x, dfm(tokens_lookup(toks, seeds, levels = 1), tolower = FALSE))
  topic <- predict(model)
  top <- sapply(coef(model, 20), function(scores) names(scores)[1:20])
} else {
  set.seed(1)
  model <- seededlda::textmodel_seededlda(x, seeds, max_iter = 100)
  topic <- seededlda::topics(model)
  top <- seededlda::terms(model, 20)
}

dir.create(given$out, showWarnings = FALSE)
setwd(given$out)
rows <- data.frame(doc_id = docid(x), segment = segid(x), text = as.character(sentences), topic, docvars(x))
write.csv(rows, "topics.csv", row.names = FALSE, na = "")
write.csv(top, "terms.csv", row.names = FALSE)
model$data <- model$theta <- NULL
saveRDS(model, "model.rds")
