helpers$formula_named <- as.name
helpers$only_column <- function(x) as.vector(as.matrix(x))
helpers$with_polarity <- function(x, poles) `polarity<-`(x, poles)
helpers$with_valence <- function(x, valences) `valence<-`(x, valences)
