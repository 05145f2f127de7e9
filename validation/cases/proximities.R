options(proxyC.threads = 1) # with more, the order of sparse pairs varies

describe_proximities <- function(x) {
  describe(list(
    class = as.vector(class(x)), method = x@method, margin = x@margin,
    matrix = as.matrix(x), pairs = as.data.frame(x, diag = TRUE)
  ))
}
for (kind in c("dist", "dist_symm", "simil", "simil_symm", "simil_sparse", "simil_symm_sparse")) {
  describers[[paste0("textstat_", kind)]] <- describe_proximities
}

helpers$as.data_frame <- function(x, ...) as.data.frame(x, ...)
# The console calls show(), which for the sparse classes is not what print() does.
helpers$shown <- function(x) paste(capture.output(show(x)), collapse = "\n")
