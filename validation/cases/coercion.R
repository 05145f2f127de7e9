helpers$classed <- function(x, name) structure(x, class = c(name, "data.frame"))
helpers$bare_matrix <- function(values, rows) matrix(values, rows)
helpers$headed <- setNames
