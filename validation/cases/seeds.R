# What screen_seeds() and smooth_topics() stand for in R: loops over afe() and kernapply().

entropy_of <- function(x, toks, seeds, smooth = 1, ...) {
  newsmap::afe(x, dfm(tokens_lookup(toks, dictionary(seeds, tolower = FALSE), ...)), smooth)
}

helpers$afe_with <- function(x, toks, seeds, candidates, ...) {
  unlist(use.names = FALSE, lapply(names(candidates), function(topic) {
    vapply(candidates[[topic]], function(word) {
      more <- seeds
      more[[topic]] <- c(more[[topic]], word)
      entropy_of(x, toks, more, ...) - entropy_of(x, toks, seeds, ...)
    }, numeric(1))
  }))
}

helpers$afe_without <- function(x, toks, seeds, ...) {
  unlist(use.names = FALSE, lapply(names(seeds), function(topic) {
    vapply(seeds[[topic]], function(word) {
      fewer <- seeds
      fewer[[topic]] <- setdiff(fewer[[topic]], word)
      entropy_of(x, toks, seeds, ...) - entropy_of(x, toks, fewer, ...)
    }, numeric(1))
  }))
}

helpers$daniell <- function(model, m) {
  scores <- predict(model, type = "all")
  parts <- split(seq_len(nrow(scores)), docid(model$data))
  smoothed <- lapply(parts, function(i) kernapply(as.matrix(scores[i, ]), kernel("daniell", m)))
  as.vector(do.call(rbind, smoothed))
}

helpers$keywords <- function(toks, seeds, ties) {
  y <- as.matrix(dfm(tokens_lookup(toks, seeds)))
  set.seed(1)
  unname(ifelse(rowSums(y) > 0, colnames(y)[max.col(y, ties)], "none"))
}
