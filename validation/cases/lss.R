describers$textmodel_lss <- function(x) {
  fields <- c("beta", "k", "slice", "frequency", "seeds_weighted", "similarity", "concatenator", "type")
  describe(c(setNames(lapply(fields, function(name) x[[name]]), fields), list(
    sizes = if (!is.null(x$embedding)) colSums(x$embedding^2), # which no sign changes
    data = if (is.null(x$data)) c(0, 0) else dim(x$data)
  )))
}

helpers$word_vectors <- function(words, k) {
  cells <- round(sin(seq_len(k * length(words))^2), 2)
  matrix(ifelse(abs(cells) < 0.3, 0, cells), k, dimnames = list(NULL, words))
}

helpers$dated_scores <- function(n) {
  i <- seq_len(n)
  days <- as.Date("2019-12-31") + (i * i) %% 397
  fit <- ifelse(i == 7, NA, sin((i * i) %% 397 / 50) + cos(i))
  data.frame(
    date = days, day = days, fit = fit, twice = 2 * fit, party = ifelse(i %% 2, "b", "a"),
    early = i <= n / 2
  )
}

helpers$crowded_scores <- function(n, days) {
  i <- seq_len(n)
  day <- (i + i %/% 7 * (i %% 3)) %% days
  data.frame(date = as.Date("2020-01-01") + day, fit = 1 + sin(day / 5) + cos(i))
}

helpers$curve <- function(x, digits = 12) {
  x$date <- format(x$date)
  x[c("fit", "se.fit")] <- round(x[c("fit", "se.fit")], digits)
  x
}

# Each engine spells the degree in its own way, and loess is asked not to approximate its errors.
helpers$smooth_lss <- function(x, ..., from_ = NULL, to = NULL, engine = "loess", degree = 2) {
  own <- if (engine == "loess") list(degree = degree, statistics = "exact") else list(deg = degree)
  ends <- lapply(list(from = from_, to = to), function(day) if (!is.null(day)) as.Date(day))
  do.call(LSX::smooth_lss, c(list(x, ..., engine = engine), ends, own))
}

helpers$optimize_lss <- function(x, ..., from_) LSX::optimize_lss(x, ..., from = from_)
helpers$marked_svd <- function(x) `$<-`(x, "type", "svd")
helpers$polarity_without <- function(x, word) x[, word]
helpers$clusters_drawn <- function(x) as.integer(x$data$group)
helpers$drawn <- function(x) ggplot2::layer_data(x, 3)[c("x", "y")]
