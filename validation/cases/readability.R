helpers$whole <- function(x) setNames(as.integer(x), names(x))
