# calls.record is this script's record: polisemi verify calls.R --record calls.record
library(quanteda)
rm(list = ls())
source("calls_helper.R")
texts <- c(
  lee = "We cut the tax. The public debt falls, and the tax base grows.",
  abe = "The army is ready. No war is cheap, said the army.",
  eve = "A war tax pays the army. The debt of war is public."
)
corp <- corpus(texts, docvars = data.frame(year = c(1990, 2001, 2005), party = c("L", "R", "L")))
corp$late <- corp$year > 2000
first <- 1995
my.corp <- corpus_subset(corp, year > first & party %in% c("L", "R"))
keys <- dictionary(list(economy = c("tax*", "public debt"), defence = c("war", "army")))
toks <- corp %>%
  corpus_reshape(to = "sent") %>%
  tokens(remove_punc = TRUE) %>%
  tokens_remove(c(stopwords("en"), "said")) %>%
  tokens_remove("cheap", "fixed")
counts <- toks |>
  tokens_compound(keys) |>
  quanteda::dfm()
by_party <- dfm_group(counts, groups = party)
joined <- tokens_group(toks, party)
corner <- counts[-1, c("tax", "war")]
doubled <- counts * 2
for (i in 1:3) tops <- commonest(corp[i])
set.seed(7)
drawn <- dfm_sample(counts, 3)
again <- corpus_sample(corp, 2)
set.seed(8)
alone <- tokens_sample(toks, 2)
docvars(counts, "size") <- ntoken(counts)
quanteda_options(language_stemmer = "porter")
stems <- tokens_wordstem(toks)
words <- toks[[2]]
from_file <- dictionary(file = "calls_keys.yml")
try(dfm_trim(toks), silent = TRUE)
