# Makes fitted.rds, with keyATM 0.5.4: each kind of model, and the documents that they are of.
library(keyATM)
x <- quanteda::dfm(quanteda::tokens(c(
  a = "tax budget tax jobs growth plan", b = "war army peace treaty war plan",
  c = "tax jobs wages budget school", d = "army navy war peace school",
  e = "school teacher plan jobs growth tax", f = "treaty peace navy budget army",
  g = "wages growth tax teacher school", h = "war navy treaty army plan peace"
)))
docs <- keyATM_read(x, keep_docnames = TRUE)
words <- list(economy = c("tax", "budget"), defense = c("war", "army", "peace", "budget"))
table <- data.frame(party = factor(rep(c("left", "right"), 4)), year = c(1, 1, 2, 2, 3, 3, 4, 5))
by <- list(covariates_data = table, covariates_formula = ~ party + year)
time <- list(time_index = c(1, 1, 2, 2, 3, 3, 4, 4), num_states = 2)
few <- list(seed = 7, iterations = 20)
many <- list(seed = 7, iterations = 40, thinning = 2)
stored <- c(many, store_theta = TRUE, store_pi = TRUE)
saveRDS(list(
  docs = docs,
  base = keyATM(docs, "base", 1, words, options = stored, keep = c("Z", "S", "W")),
  cov = keyATM(keyATM_read(x), "covariates", 1, words, by, options = many),
  pg = keyATM(docs, "covariates", 1, words, c(by, covariates_model = "PG"), options = few),
  hmm = keyATM(docs, "dynamic", 1, words, time, options = stored),
  hmm_last = keyATM(docs, "dynamic", 0, unname(words), time, options = few),
  lda = weightedLDA(keyATM_read(x), "base", 3, options = few),
  ldacov = weightedLDA(docs, "covariates", 10, c(by, standardize = "none"), options = list(seed = 7, iterations = 1)),
  ldahmm = weightedLDA(docs, "dynamic", 3, time, options = few)
), "fitted.rds", compress = "xz")
