# Times each call once: verbs.R SPEECHES DICTIONARIES CALLS. quanteda uses every core.
suppressPackageStartupMessages({library(quanteda); library(quanteda.textstats)})
suppressWarnings(suppressMessages(stringi::stri_locale_set("en_US"))) # the C locale cuts words at dots
paths <- commandArgs(trailingOnly = TRUE)

speeches <- corpus(as.data.frame(nanoparquet::read_parquet(paths[1])))
few <- speeches[1:500]
sentences <- corpus_reshape(speeches)
toks <- tokens(sentences)
words <- tokens_remove(tokens(toks, remove_punct = TRUE), stopwords("en"))
some <- words[1:20000]
long <- tokens_group(words)
x <- dfm(words)
by_speech <- dfm(long)
links <- fcm(words, context = "window")
recent <- sentences$year > 2004
countries <- sentences$country
seeds <- dictionary(file = file.path(paths[2], "un_topics_watanabe_zhou.yml"))
large <- dictionary(file = file.path(paths[2], "RID.CAT"))
places <- dictionary(file = file.path(paths[2], "newsmap_english.yml"))

sizes <- function(result) {
  if (is.corpus(result)) return(c(ndoc(result), sum(stringi::stri_length(result))))
  if (is.tokens(result)) return(c(ndoc(result), sum(lengths(result)), length(types(result))))
  if (is.dfm(result) || is.fcm(result)) return(c(dim(result), sum(result@x)))
  if (isS4(result)) result <- as.matrix(result)
  if (is.list(result) && !is.data.frame(result)) return(unname(lengths(result)))
  numbers <- if (is.list(result)) unlist(Filter(is.numeric, unclass(result)), use.names = FALSE) else result
  c(NROW(result), sum(abs(as.numeric(numbers[is.finite(numbers)]))))
}

figures <- lapply(setNames(nm = unlist(jsonlite::read_json(paths[3]))), function(call) {
  code <- str2lang(sub(", seed=1", "", call, fixed = TRUE))
  set.seed(1)
  seconds <- system.time(result <- suppressWarnings(eval(code, globalenv())))[["elapsed"]]
  message(call, ": ", seconds)
  list(seconds = seconds, sizes = I(sizes(result)))
})
cat(jsonlite::toJSON(figures, auto_unbox = TRUE, digits = NA))
