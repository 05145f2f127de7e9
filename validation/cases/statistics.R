# Some tables number their rows in text. Python has positions from 0 for both kinds.
describers$textstat <- function(x) {
  result <- describe_table(as.data.frame(x))
  result$names <- I(as.integer(rownames(x)) - 1L)
  result
}

helpers$table_attribute <- function(x, name) attr(x, name)
helpers$table_classes <- function(x) class(x)
helpers$textstat_lexdiv <- function(x, ..., log_base = 10) textstat_lexdiv(x, ..., log.base = log_base)
helpers$table_column <- function(x, name) x[[name]]
