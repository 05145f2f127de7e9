library(quanteda)
start <- Sys.time()
speeches <- read.csv("speeches.csv")
corp <- corpus(speeches, docid_field = "id")
n.docs <- ndoc(corp)
first <- corp[1:2]
toks <- tokens(corp, remove_punct = TRUE, remove_numbers = TRUE) |>
  tokens_tolower() |>
  tokens_remove(c("the", "and"))
my.dfm <- dfm(toks) |> dfm_trim(min_termfreq = 2)
weighted <- dfm_weight(my.dfm, "prop")
words <- names(topfeatures(my.dfm, 4))
longest <- unname(which.max(ntoken(toks)))
for (i in 1:3) total <- i * 2
unseeded <- corpus_sample(corp, 4)
set.seed(7)
train <- dfm_sample(my.dfm, 4)
test <- dfm_sample(my.dfm, 4)
folds <- sample(6)
took <- Sys.time() - start
