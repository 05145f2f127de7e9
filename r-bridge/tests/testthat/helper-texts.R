corp <- quanteda::corpus(
  c(
    a = "The tax on trade rose. The budget needs the tax. Trade pays for the army.",
    b = "The army went to war. War costs the budget. The people want peace and trade."
  ),
  docvars = data.frame(year = c(1990L, NA), party = factor(c("left", "right")))
)
toks <- quanteda::tokens(quanteda::corpus_reshape(corp), remove_punct = TRUE)
dfmt <- quanteda::dfm(toks)
dict <- quanteda::dictionary(list(economy = c("tax*", "budget"), defense = c("war", "army")))
classes <- quanteda::dfm(quanteda::tokens_lookup(toks, dict))

# In less text than this, fits from different seeds end in the same place.
speeches <- quanteda::data_corpus_inaugural[1:3] |>
  quanteda::tokens(what = "fastestword") |>
  quanteda::tokens_chunk(50) |>
  quanteda::dfm()
seeds <- quanteda::dictionary(list(state = c("govern*", "public"), people = "citizen*"))

topic_sizes <- function(model) unname(round(quanteda::colSums(model$words)))
