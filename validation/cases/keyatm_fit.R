helpers$keyatm_values <- function(x) {
  draws <- x$values_iter
  tables <- list(model_fit = x$model_fit, pi = x$pi, alpha_iter = draws$alpha_iter)
  kept <- x$kept_values
  numbers <- c(
    x[c("theta", "phi", "topic_counts", "doc_lens")], draws[names(draws) != "alpha_iter"],
    kept[intersect(c("doc_index_used", "W", "Z", "S"), names(kept))], x$priors,
    list(word_counts = if (is.null(names(x$word_counts))) x$word_counts else x$word_counts[x$vocab]),
    list(design = kept$model_settings$covariates_data_use),
    x$options[!vapply(x$options, is.character, TRUE)]
  )
  numbers <- lapply(Filter(length, numbers), function(v) as.numeric(unlist(v)))
  c(list(topics = rownames(x$phi), vocab = x$vocab), Filter(length, tables), numbers)
}
helpers$keyatm_resumed <- function(docs, name, ..., options) {
  options$resume <- tempfile(fileext = ".rds")
  get(name)(docs, ..., options = options)
  get(name)(docs, ..., options = options)
}
helpers$keyatm_file <- function(text, encoding) {
  writeLines(iconv(text, "UTF-8", encoding), path <- tempfile(), useBytes = TRUE)
  path
}
helpers$keyatm_words <- function(docs) vapply(docs$W_raw, paste, "", collapse = " ")
helpers$keyatm_topics_used <- function(x) sum(x$topic_counts > 0) > 2
helpers$keyatm_states_used <- function(x) length(unique(x$values_iter$R_iter_last))
helpers$keyatm_matrix <- function(x) unname(as.matrix(x))
