# Each function has the arguments of its namesake, in the same order.

textmodel_lda <- function(x, k = 10, max_iter = 2000, auto_iter = FALSE, alpha = 0.5, beta = 0.1,
                          gamma = 0, adjust_alpha = 0, model = NULL, update_model = FALSE,
                          batch_size = 1, verbose = quanteda_options("verbose"), ...) {
  invoke("textmodel_lda", own_arguments(), match.call())
}

textmodel_seqlda <- function(x, k = 10, max_iter = 2000, auto_iter = FALSE, alpha = 0.5,
                             beta = 0.1, batch_size = 1, model = NULL,
                             verbose = quanteda_options("verbose"), ...) {
  invoke("textmodel_seqlda", own_arguments(), match.call())
}

textmodel_seededlda <- function(x, dictionary, levels = 1, valuetype = c("glob", "regex", "fixed"),
                                case_insensitive = TRUE, residual = 0, weight = 0.01,
                                max_iter = 2000, auto_iter = FALSE, alpha = 0.5, beta = 0.1,
                                gamma = 0, adjust_alpha = 0, batch_size = 1, ...,
                                verbose = quanteda_options("verbose")) {
  valuetype <- match.arg(valuetype)
  if (is.logical(residual)) residual <- as.integer(residual)
  model <- invoke("textmodel_seededlda", own_arguments(), match.call())

  rest <- seq_len(model$k) > model$k - model$residual
  labels <- rownames(model$phi)
  name <- getOption("seededlda_residual_name", "other")
  labels[rest] <- paste0(name, sub("other", "", labels[rest]))
  rownames(model$phi) <- colnames(model$theta) <- labels
  colnames(model$words) <- rownames(model$seeds) <- labels
  model
}

textmodel_newsmap <- function(x, y, label = c("all", "max"), smooth = 1, boolean = FALSE,
                              drop_label = TRUE, verbose = quanteda_options("verbose"),
                              entropy = c("none", "global", "local", "average"), ...) {
  y <- as_classes(y, x)
  label <- match.arg(label)
  entropy <- match.arg(entropy)
  invoke("textmodel_newsmap", own_arguments(), match.call())
}

textmodel_wordmap <- function(x, y, label = c("all", "max"), smooth = 0.01, boolean = FALSE,
                              drop_label = TRUE, entropy = c("none", "global", "local", "average"),
                              residual = FALSE, verbose = quanteda_options("verbose"), ...) {
  y <- as_classes(y, x)
  label <- match.arg(label)
  entropy <- match.arg(entropy)
  rest <- list(residual_name = getOption("wordmap_residual_name", "other"))
  invoke("textmodel_wordmap", c(own_arguments(), rest), match.call())
}

# The arguments of the calling function, by name, with their present values.
own_arguments <- function() {
  frame <- parent.frame()
  keys <- setdiff(names(formals(sys.function(sys.parent()))), "...")
  c(sapply(keys, get, envir = frame, simplify = FALSE), evalq(list(...), frame))
}

# Classes may come as any matrix, whose rows are those of `x` unless they have names.
as_classes <- function(y, x) {
  if (length(dim(y)) != 2) {
    return(y)
  }
  if (is.null(rownames(y)) && identical(nrow(y), nrow(x))) {
    rownames(y) <- rownames(x)
  }
  quanteda::as.dfm(y)
}
