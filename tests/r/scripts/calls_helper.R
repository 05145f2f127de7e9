commonest <- function(x, n = 2) {
  topfeatures(dfm(tokens(x)), n)
}
