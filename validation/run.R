# Runs validation chains in R, and writes one answer for each:
# Rscript run.R chains.json answers.jsonl [further package]

paths <- commandArgs(trailingOnly = TRUE)
known <- c(
  "quanteda", "quanteda.textstats", "nsyllable", "seededlda", "wordmap", "newsmap",
  "quanteda.textmodels", paths[-(1:2)]
)
installed <- known[vapply(known, function(p) nzchar(system.file(package = p)), logical(1))]
for (p in installed) {
  suppressPackageStartupMessages(library(p, character.only = TRUE, warn.conflicts = FALSE))
}
quanteda_options(threads = 1)
options(width = 80, seededlda_threads = 1, lifecycle_verbosity = "quiet")
# An English locale, whatever this machine's is, for sorting and for the older tokenizers.
icuSetCollate(locale = "root")
suppressWarnings(suppressMessages(stringi::stri_locale_set("en_US")))

# ---- What is an operator or a built-in in one of the languages ----

from_zero <- function(i) if (is.numeric(i)) i + 1 else i
helpers <- list(
  value = identity,
  named = function(x) unlist(x),
  lists = function(x) as.list(x),
  factor = function(x, levels) factor(x, levels),
  frame = function(columns, index = NULL) data.frame(columns, row.names = index, check.names = FALSE),
  data = function(name) get(name),
  field = function(x, name) if (is.dictionary(x)) x[[name]] else unclass(x)[[name]],
  query = function(python, r) str2lang(r),
  docvar = as.name,
  formula = function(text) as.formula(text, globalenv()),
  read = function(path) {
    if (grepl("rds$", path, ignore.case = TRUE)) return(readRDS(path))
    load(path, found <- new.env())
    mget(sort(names(found)), found)
  },
  valid = function(x) {
    if (isS4(x)) validObject(x)
    x
  },
  upgraded = function(x) {
    while (identical(class(x), "list")) x <- x[[1]]
    known <- intersect(c("corpus", "tokens", "fcm", "dfm", "dictionary2"), class(x))
    if (length(known)) get(paste0("as.", sub("2", "", known[1])))(x) else x
  },
  stream = function(seed) structure(list(seed), class = "stream"),
  rows = function(x, i, ...) if (is.dfm(x)) x[from_zero(i), , ...] else x[from_zero(i), ...],
  cells = function(x, i, j) x[from_zero(i), from_zero(j)],
  scaled = function(x, by) x * by,
  printed = function(x, ...) sub("\n+$", "", paste(capture.output(print(x, ...)), collapse = "\n")),
  assign = function(x, ...) {
    values <- list(...)
    for (name in names(values)) docvars(x, name) <- values[[name]]
    x
  },
  with_docvars = function(x, value) `docvars<-`(x, value = value),
  with_docnames = function(x, value, ...) `docnames<-`(x, value = value, ...),
  with_meta = function(x, value) `meta<-`(x, value = value),
  yaml = function(text) {
    path <- tempfile(fileext = ".yml")
    writeLines(text, path, useBytes = TRUE)
    path
  }
)

# ---- Running a chain ----

run <- function(node, state) {
  if (!is.list(node)) return(node)
  if (is.null(names(node))) return(run_array(node, state))
  values <- setNames(lapply(node$values, run, state), unlist(node$names))
  if (is.null(node$call)) return(values)

  args <- lapply(node$args, run, state)
  if (inherits(values$seed, "stream")) {
    if (is.null(state$seeded)) set.seed(state$seeded <- values$seed[[1]])
  } else if (!is.null(values$seed)) {
    set.seed(values$seed)
  }
  name <- sub("^(as|is)_", "\\1.", node$call)
  if (name %in% names(helpers)) {
    f <- helpers[[name]]
    own <- "use.names"
  } else {
    f <- if (exists(name, mode = "function")) name else gsub("_", ".", name)
    own <- arguments_of(f)
  }
  values <- values[!names(values) %in% setdiff(c("seed", "rng", "allow_unseeded"), own)]
  at <- match(sub("_$", "", names(values)), gsub(".", "_", own, fixed = TRUE))
  respelt <- !is.na(at) & !names(values) %in% own
  names(values)[respelt] <- own[at[respelt]]
  do.call(f, c(args, values))
}

# The names of the arguments of a function and of its methods, in which Python has no dots.
known_arguments <- new.env()
arguments_of <- function(name) {
  if (is.null(known_arguments[[name]])) {
    found <- attr(suppressWarnings(.S3methods(name)), "info")
    methods <- lapply(substring(rownames(found), nchar(name) + 2), getS3method, f = name, optional = TRUE)
    functions <- Filter(is.function, c(get(name, mode = "function"), methods))
    known_arguments[[name]] <- c("use.names", unlist(lapply(functions, function(f) names(formals(f)))))
  }
  known_arguments[[name]]
}

# An array of single values is a vector, and any other is a list.
run_array <- function(node, state) {
  if (any(vapply(node, is.list, logical(1)))) return(lapply(node, run, state))
  if (!length(node)) return(character())
  unlist(lapply(node, function(item) if (is.null(item)) NA else item))
}

# ---- Describing a result, in the form that describe.py gives ----

plain <- function(x) {
  x <- unname(x)
  if (is.factor(x)) x <- as.character(x)
  if (is.double(x) && any(is.infinite(x))) {
    return(lapply(x, function(v) if (is.infinite(v)) format(v) else v))
  }
  I(as.vector(x))
}

describe_vector <- function(x) {
  result <- list(values = plain(x))
  if (length(x)) result$names <- if (!is.null(names(x))) I(names(x))
  if (is.factor(x)) result$levels <- I(levels(x))
  result
}

describe_table <- function(x) {
  named_rows <- if (is.data.frame(x)) is.character(attr(x, "row.names")) else !is.null(rownames(x))
  result <- list(
    columns = I(as.character(colnames(x))),
    cells = lapply(seq_len(ncol(x)), function(j) describe_vector(unname(x[, j])))
  )
  if (named_rows) result$names <- I(rownames(x))
  result
}

describe_documents <- function(x, settings) {
  list(
    docnames = plain(docnames(x)), docid = describe(docid(x)), segid = plain(segid(x)),
    docvars = describe(docvars(x)), meta = describe(meta(x)),
    settings = describe(meta(x, type = "object")[settings])
  )
}

describe_error <- function(e) list(error = gsub(tempdir(), "", conditionMessage(e), fixed = TRUE))

matrix_rows <- function(x) {
  dense <- as.matrix(x)
  lapply(seq_len(nrow(x)), function(i) plain(dense[i, ]))
}

describe_keys <- function(x) {
  below <- vapply(x, is.list, logical(1))
  list(
    patterns = plain(as.character(unlist(x[!below]))), keys = plain(as.character(names(x)[below])),
    below = unname(lapply(x[below], describe_keys))
  )
}

describe <- function(x) {
  token_settings <- c("unit", "what", "tokenizer", "ngram", "skip", "concatenator")
  own <- intersect(class(x), names(describers))
  if (length(own)) {
    describers[[own[1]]](x)
  } else if (is.null(x)) {
    list(values = list(NA))
  } else if (is.corpus(x)) {
    c(list(texts = plain(as.character(x))), describe_documents(x, "unit"))
  } else if (is.tokens(x)) {
    ids <- lapply(seq_along(x), function(i) plain(unclass(x)[[i]]))
    c(list(types = plain(types(x)), ids = ids), describe_documents(x, token_settings))
  } else if (is.fcm(x)) {
    settings <- c("context", "window", "count", "weights", "ordered", "margin", "tri")
    list(
      rows = plain(as.character(rownames(x))), features = plain(featnames(x)),
      counts = matrix_rows(x), settings = describe(meta(x, type = "object")[settings])
    )
  } else if (is.dfm(x)) {
    settings <- c(token_settings, "weight_tf", "weight_df", "smooth")
    c(list(features = plain(featnames(x)), counts = matrix_rows(x)), describe_documents(x, settings))
  } else if (is.dictionary(x)) {
    describe_keys(unclass(x))
  } else if (inherits(x, "textmodel_lda")) {
    describe(unclass(x)[intersect(c(
      "k", "max_iter", "last_iter", "auto_iter", "adjust_alpha", "alpha", "beta", "epsilon",
      "gamma", "phi", "theta", "words", "seeds", "residual", "weight"
    ), names(x))])
  } else if (inherits(x, "textmodel_newsmap")) {
    describe(unclass(x)[c("model", "weight", "entropy", "feature")])
  } else if (is.data.frame(x)) {
    describe_table(as.data.frame(x))
  } else if (is.matrix(x) || is(x, "Matrix")) {
    describe_table(as.matrix(x))
  } else if (is.list(x)) {
    list(keys = plain(as.character(names(x))), items = lapply(unname(unclass(x)), describe))
  } else {
    describe_vector(x)
  }
}

# A group's own .R file may add to `helpers`, and to `describers`, which go by class.
describers <- list()
here <- dirname(sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE)))
for (path in Sys.glob(file.path(gsub("~+~", " ", here, fixed = TRUE), "cases", "*.R"))) source(path)

out <- file(paths[2], "wb")
for (chain in jsonlite::read_json(paths[1])) {
  result <- tryCatch(suppressMessages(suppressWarnings(run(chain, new.env()))), error = identity)
  answer <- if (inherits(result, "error")) describe_error(result) else describe(result)
  json <- jsonlite::toJSON(answer, auto_unbox = TRUE, digits = I(17), na = "null")
  writeLines(json, out, useBytes = TRUE)
}
close(out)
