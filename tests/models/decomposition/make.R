# Writes saved.rds: Rscript make.R, in this folder.
library(quanteda)
library(quanteda.textmodels)

x <- dfm(tokens(c("tax tax tax budget now", "war army now", "tax war war now", "army navy war", "budget")))
lsa <- textmodel_lsa(x, 3)
saveRDS(list(
  x = as.matrix(x), ca = textmodel_ca(x, nd = 3), one = textmodel_ca(x, smooth = 1, nd = 1), lsa = lsa,
  documents = textmodel_lsa(x, 2, "documents"), features = textmodel_lsa(x, 2, "features"),
  predicted = as.matrix(predict(lsa, x[2:3, ] * 2)$docs_newspace)
), "saved.rds")
