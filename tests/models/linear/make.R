# Writes saved.rds: Rscript make.R, in this folder.
library(quanteda)
library(quanteda.textmodels)

set.seed(1)
words <- c("tax", "budget", "war", "army", "school", "pupil", "now", "we")
three <- rep(c("economy", "defense", "education"), 20)
texts <- sapply(rep(1:3, 20), function(k) {
  paste(sample(words, 5, TRUE, 1 + 3 * (ceiling(1:8 / 2) == k)), collapse = " ")
})
x <- dfm(tokens(texts))
x@meta$system[c("system", "directory")] <- NULL
two <- replace(three, three == "education", NA)

anonymous <- function(model) {
  model$x@meta$system[c("system", "directory")] <- NULL
  model
}
set.seed(2)
binomial <- anonymous(textmodel_lr(x, two, nlambda = 12, lambda.min.ratio = 0.01))
set.seed(2)
multinomial <- anonymous(textmodel_lr(x, factor(three), nlambda = 12, type.measure = "mse"))
svm <- anonymous(textmodel_svmlin(x, two, intercept = FALSE, lambda = 2))
shifted <- anonymous(textmodel_svmlin(x, two))
models <- list(binomial = binomial, multinomial = multinomial, svm = svm, shifted = shifted)
saveRDS(list(
  models = models,
  classes = lapply(models, function(model) as.character(predict(model))),
  coef = lapply(models[1:2], function(model) as.matrix(coef(model))),
  probability = lapply(models[1:2], predict, type = "probability", s = 0.03)
), "saved.rds")
