# Saves the models that test_scaling.py reads. Run it in this folder.
library(quanteda)
library(quanteda.textmodels)
x <- dfm(tokens(c(
  a = "tax tax cuts now", b = "public services now now", c = "tax services war",
  d = "cuts cuts tax public"
)))
x@meta$system <- x@meta$system["package-version"]
affinity <- textmodel_affinity(x, c("right", "left", NA, NA), exclude = "now", ref_smooth = 1)
pair <- x[1:2, ]
pair@meta$system <- x@meta$system
wordscores <- textmodel_wordscores(x, c(1, -1, NA, NA), smooth = 0.5)
wordfish <- textmodel_wordfish(x, dir = c(2, 1), priors = c(Inf, Inf, 2, 1))
saveRDS(
  list(
    wordscores = wordscores, wordfish = wordfish, affinity = affinity,
    logit = textmodel_wordscores(pair, c(1, -1), scale = "logit"),
    predicted = predict(affinity), influence = influence(predict(affinity))$rate,
    positions = list(
      wordscores = unclass(predict(wordscores)), wordfish = wordfish$theta,
      affinity = coef(predict(affinity))[, "right"]
    )
  ),
  "saved.rds"
)
