helpers$numbered <- function(n) corpus(character(n), docnames = as.character(seq_len(n)))
helpers$cycle <- rep_len
helpers$sample_digest <- function(x) {
  drawn <- as.numeric(as.character(docid(x)))
  c(head(drawn, 5), sum((drawn * seq_along(drawn)) %% 9973))
}
helpers$sample_positions <- function(n, size) {
  drawn <- as.numeric(sample.int(n, size))
  c(tail(drawn, 3), sum(drawn), sample.int(1000, 1))
}
helpers$own_sample <- sample
