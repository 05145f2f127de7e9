# Saves one of each kind of R value, in each form of file: Rscript make.R FOLDER
# The copies in this folder let the tests run without R. Models need seededlda and newsmap.
suppressPackageStartupMessages(library(quanteda))
folder <- commandArgs(trailingOnly = TRUE)
options(keep.source = FALSE)

# R records the user and the folder in each object. Later verbs inherit these.
anonymous <- function(x) {
  attr(x, "meta")$system[c("system", "directory")] <- list(c(user = "someone"), "somewhere")
  x
}
marked <- function(bytes, encoding) `Encoding<-`(rawToChar(as.raw(bytes)), encoding)

table <- data.frame(
  n = c(3L, NA, -1L), whole = 1:3, x = c(0.1, NA, Inf), nan = c(1, NA, NaN),
  flag = c(TRUE, NA, FALSE), iso = c("NA", NA, ""),
  party = factor(c("L", NA, "R"), c("R", "L", "X")),
  size = factor(c("low", "high", NA), c("low", "high"), ordered = TRUE),
  day = as.Date(c("2020-03-01", NA, "1789-04-30")),
  time = as.POSIXct(c("2020-07-01 12:00:00.25", NA, "1969-01-01 00:00:00"), tz = "Europe/Zurich"),
  year = as.character(c(2019, 2024, 1e5)),
  city = c(marked(c(0x5a, 0xfc, 0x80), "latin1"), "\u6771\u4eac", "Bern")
)
texts <- c(a = "Tax the banks. Tax more!", b = "", c = "The army won the war.")
corp <- anonymous(corpus(texts, docvars = table, meta = list(title = "T", tags = c(x = 1, y = 2))))
toks <- tokens_remove(tokens(corp), "the", padding = TRUE)
counts <- dfm(toks, remove_padding = TRUE)
keys <- list(eco = c("tax*", "bank*"), world = list("peace", mil = "war", none = character()))
keys <- anonymous(dictionary(keys))

cycle <- new.env(parent = emptyenv())
cycle$self <- cycle
lockBinding("self", cycle)
setClass("Point", representation(x = "numeric"))
odd <- table[3:1, 1:2]
odd$items <- list(1:2, "a", NULL)
odd$grid <- matrix(1:6, 3)
odd$inner <- data.frame(p = 1:3, q = letters[1:3])
odd$label <- structure(c(1, 2, 1), label = "Vote", labels = c(yes = 1), class = "labelled")
odd$days <- structure(1:3, class = "Date")
odd$local <- .POSIXct(c(0.1234567891, 1, 2))
odd$wait <- as.difftime(c(1, NA, 2.5), units = "days")
odd$scaled <- scale(1:3)
odd$with_na <- addNA(factor(c("a", NA, "b")))

values <- list(
  corpus = corp, sentences = corpus_reshape(corp), tokens = toks, dfm = counts,
  keys_found = tokens_lookup(toks, keys), tfidf = dfm_tfidf(counts), dictionary = keys,
  fcm = anonymous(fcm(tokens_remove(toks, ""), context = "window", window = 2)),
  noted = structure(toks, note = list(by = "me"), class = c("mine", "tokens")),
  no_documents = list(corp[0], toks[0], counts[0, ], counts[, 0]),
  table = table, odd = odd, named_rows = data.frame(n = 1:2, row.names = c("r", "s")),
  tibble = structure(table[1:2], class = c("tbl_df", "tbl", "data.frame")),
  grouped = structure(table[1:2], groups = list(1:3), class = c("grouped_df", "data.frame")),
  no_rows = table[0, ], no_columns = table[, 0], no_table = data.frame(),
  singles = list(1L, 1.5, "a", TRUE, 2i, NaN, NA, NA_real_, NA_character_, NULL, table$day[1]),
  columns = as.list(table), empty = list(integer(), character(), list(), raw(), logical()),
  named = c(a = 1, b = NA), partly_named = list(a = 1, 2, a = 3), words = c("a", "b"),
  raw = as.raw(0:3), rows = list(1:2 + 0L, integer(), c(5L, NA)), mixed = list(c(1L, 2L), "a"),
  compact = list(5:1, as.numeric(1:3), sort(c(2, 1)), as.character(1:3), 2^31:(2^31 + 1)),
  spelt = as.character(c(0.1 + 0.2, 1 / 3, 1e15, 123456.7, 1e-5, 1e-4, -0, NA, NaN, -Inf)),
  matrix = matrix(c(1, NA, NaN, 4, 5, 6), 2), distances = dist(1:3),
  cube = array(1:8, c(2, 2, 2), list(NULL, c("a", "b"), NULL)),
  labelled = matrix(c("a", NA), 1, dimnames = list(docs = "r", features = c("p", "q"))),
  counted = table(c("a", "b", "a")), crossed = table(1:2, 3:4), series = ts(1:3, start = 1990),
  sparse = Matrix::sparseMatrix(1:2, 2:3, x = c(1, 2), dimnames = list(c("a", "b"), NULL)),
  version = packageVersion("quanteda"), broken_down = as.POSIXlt(table$time),
  call = quote(f(x, y = , 1 + 2)), symbol = as.name("\u00e9"), formula = `environment<-`(y ~ x, baseenv()),
  code = list(compiler::cmpfun(function(x, n = 2) sapply(x, function(i) i^n + i^n)), sum, `if`),
  places = list(globalenv(), emptyenv(), asNamespace("stats"), as.environment("package:stats")),
  expression = expression(a, 1), pairlist = pairlist(a = 1, 2), s4 = new("Point", x = 1)
)
# identical() tells environments and pointers apart by their address, so these stand apart.
shared <- list(cycle, cycle, new("externalptr"))

suppressWarnings(saveRDS(values, file.path(folder, "values.rds")))
saveRDS(shared, file.path(folder, "shared.rds"))
small <- values[c("corpus", "tokens", "dfm", "compact")]
for (method in c("bzip2", "xz")) saveRDS(small, file.path(folder, paste0(method, ".rds")), compress = method)
saveRDS(small, file.path(folder, "version2.rds"), version = 2)
writeBin(serialize(small, NULL, xdr = FALSE), file.path(folder, "little_endian.rds"))
with(small, save(corpus, tokens, dfm, compact, file = file.path(folder, "workspace.RData")))
saveRDS(marked(c(0x4b, 0xf6), "unknown"), file.path(folder, "unmarked.rds"), version = 2)

if (requireNamespace("seededlda", quietly = TRUE) && requireNamespace("newsmap", quietly = TRUE)) {
  set.seed(1)
  seeded <- do.call(seededlda::textmodel_seededlda, list(counts, keys, max_iter = 100))
  seeded$note <- "added by hand"
  newsmap <- newsmap::textmodel_newsmap(counts, dfm(tokens_lookup(toks, keys, levels = 1)))
  saveRDS(list(seeded = seeded, newsmap = newsmap), file.path(folder, "models.rds"))
}
