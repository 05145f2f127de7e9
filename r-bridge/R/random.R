# Python takes over the state of R's default generator, and asks any other for each draw. The
# state goes as raw bytes, because a word of it can be the integer that R reads as NA.
lend_stream <- function() {
  if (is.null(get_seed())) set.seed(NULL)
  if (identical(RNGkind()[-2], c("Mersenne-Twister", "Rejection"))) {
    return(writeBin(get_seed()[-1], raw()))
  }
  draws <- list(
    runif = function(n) writeBin(stats::runif(n), raw()),
    index = function(n) sample.int(n, 1) - 1,
    rounding = RNGkind()[3] == "Rounding"
  )
  r_to_py(draws, convert = TRUE)
}

# This cannot be left to a callback: reticulate writes its own copy of the seed as a call returns.
take_stream_back <- function(state) {
  if (!is.null(state)) {
    words <- readBin(state, "integer", 625)
    set_seed(c(get_seed()[1], words))
  }
}

get_seed <- function() {
  get0(".Random.seed", globalenv(), inherits = FALSE)
}

set_seed <- function(seed) {
  user <- globalenv()
  if (is.null(seed)) {
    if (!is.null(get_seed())) rm(".Random.seed", envir = user)
  } else {
    user$.Random.seed <- seed
  }
  invisible()
}

# Evaluates `code`, and puts the generator's kind and state back.
keeping_stream <- function(code) {
  seed <- get_seed()
  kind <- RNGkind()
  on.exit({
    # The kind is part of the seed, if there is one. Asking for "Rounding" again warns.
    if (is.null(seed)) suppressWarnings(RNGkind(kind[1], kind[2], kind[3]))
    set_seed(seed)
  })
  code
}

local_rng <- function() {
  chosen <- getOption("polisemi.rng")
  if (!is.null(chosen)) {
    return(chosen)
  }
  if (is.null(the$rng)) {
    the$rng <- keeping_stream(detect_rng())
  }
  the$rng
}

detect_rng <- function() {
  usual <- if (Sys.info()[["sysname"]] == "Darwin") "clang" else "gcc"
  if (!requireNamespace("seededlda", quietly = TRUE)) {
    return(usual)
  }
  counts <- quanteda::as.dfm(outer(1:12, 1:9) %% 5)
  set.seed(1, kind = "Mersenne-Twister", sample.kind = "Rejection")
  fit <- seededlda::textmodel_lda(counts, 3, max_iter = 100, verbose = FALSE)
  found <- py_to_r(bridge()$local_rng(pack(fit[c("data", "theta")])))
  if (is.null(found)) {
    warning(polisemi_warning(sprintf(
      'no rng repeats the fits of your seededlda %s, so "%s" is used: run `polisemi doctor`',
      getNamespaceVersion("seededlda"), usual
    )))
    return(usual)
  }
  found
}
