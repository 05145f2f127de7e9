# R's fits are read from a file, so that both languages work on the same ones.
helpers$fitted_keyatm <- function(name) {
  readRDS(file.path(gsub("~+~", " ", here, fixed = TRUE), "../tests/models/keyatm/fitted.rds"))[[name]]
}
helpers$plot_strata_doctopic <- function(x, ...) plot(x, ...)
helpers$printout <- function(x, name) paste(capture.output(invisible(get(name)(x))), collapse = "\n")
helpers$covariates_info <- function(x) helpers$printout(x, "covariates_info")
helpers$renumbered <- function(x) `rownames<-`(x, NULL)
helpers$last_row <- function(x) unname(x[nrow(x), ])
helpers$with_column <- function(x, name, value) {
  x[, name] <- value
  x
}
helpers$with_counts_by_vocab <- function(x) {
  x$word_counts <- x$word_counts[x$vocab]
  x
}
helpers$without_first_draws <- function(x, n) {
  x$kept_values$model_settings$PG_params$Lambda_list[seq_len(n)] <- NULL
  x
}
