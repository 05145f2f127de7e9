# Values cross as the bytes of serialize(), so they map as they do in files.

pack <- function(x) {
  if (reticulate::is_py_object(x)) {
    return(x)
  }
  if (is.function(x)) {
    # reticulate has no Python form for a dense Matrix, which arithmetic on a dfm often gives.
    called <- function(...) {
      value <- x(...)
      if (inherits(value, "denseMatrix")) as.matrix(value) else value
    }
    return(r_to_py(called, convert = TRUE))
  }
  if (inherits(x, "tokens_xptr")) {
    x <- quanteda::as.tokens(x)
  }
  serialize(x, NULL, version = 3)
}

unpack <- function(x) {
  if (inherits(x, "python.builtin.bytearray")) unserialize(py_to_r(x)) else x
}

to_python <- function(x, convert = FALSE) {
  r_to_py(bridge()$receive(pack(x)), convert = convert)
}

from_python <- function(x) {
  unpack(bridge()$send(x))
}
