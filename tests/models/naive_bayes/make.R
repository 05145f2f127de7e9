# Saves the models that test_naive_bayes.py reads. Run it in this folder.
library(quanteda)
library(quanteda.textmodels)
x <- dfm(tokens(c(a = "tax tax budget now", b = "war army now", c = "tax war", d = "army navy")))
x@meta$system <- x@meta$system["package-version"]
classes <- c("economy", "defense", NA, "defense")
chosen <- "docfreq"
model <- textmodel_nb(x, classes, prior = chosen, distribution = "Bernoulli", smooth = 0.5)
older <- stripped <- model
names(older)[match(c("priors", "param"), names(older))] <- c("Pc", "PwGc")
stripped$x <- NULL
saveRDS(
  list(
    model = model, older = older, stripped = stripped,
    probability = predict(model, type = "probability")
  ),
  "saved.rds"
)
