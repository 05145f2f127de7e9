# Saves the models that test_lss.py reads. Run it in this folder.
library(quanteda)
library(LSX)
x <- dfm(tokens(c(
  "good fair deal today", "fair deal fair wage", "bad cruel war today", "cruel war war army",
  "good wage", "bad army", "good deal ends war"
)))
x@meta$system <- x@meta$system["package-version"]
seeds <- c(good = 1, "fa*" = 1, bad = -1)
model <- textmodel_lss(x, seeds, k = 3, weight = "logcount", include_data = TRUE)
bare <- textmodel_lss(x, "good", terms = c("wa*", "deal"), k = 3, slice = 1)
older <- structure(
  list(beta = model$beta, features = names(model$beta), seeds = seeds),
  class = "textmodel_lss"
)
saveRDS(
  list(
    models = list(model = model, bare = bare, older = older, scores = as.textmodel_lss(model$beta)),
    predicted = predict(model, se_fit = TRUE)
  ),
  "saved.rds"
)
