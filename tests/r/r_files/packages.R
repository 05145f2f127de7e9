# Saves objects of other packages, each beside what R makes of it: Rscript packages.R FOLDER
# Needs quanteda, tm and bit64. The copy in this folder lets the tests run without R.
suppressPackageStartupMessages(for (p in c("quanteda", "Matrix", "tm", "bit64")) library(p, character.only = TRUE))

# R records the user and the folder in each of quanteda's objects.
anonymous <- function(x) {
  attr(x, "meta")$system[c("system", "directory")] <- list(c(user = "someone"), "somewhere")
  x
}
beside <- function(items, f) lapply(items, function(x) list(given = x, wanted = f(x)))

# ---- Every class of Matrix ----
square <- matrix(c(4, 1, 0, 3, 5, 2, 0, 7, 6), 3, dimnames = list(c("a", "b", "c"), c("a", "b", "c")))
general <- Matrix(square[, 2:3], sparse = FALSE)
unit <- triu(Matrix(square, sparse = FALSE))
unit@diag <- "U"
shapes <- list(general, forceSymmetric(square, "U"), forceSymmetric(square, "L"), tril(square), triu(square), unit)
matrices <- list()
for (shape in shapes) for (kind in c("dMatrix", "lMatrix", "nMatrix")) {
  dense <- as(shape, kind)
  stored <- lapply(c("CsparseMatrix", "RsparseMatrix", "TsparseMatrix"), as, object = dense)
  matrices <- c(matrices, dense, stored, if (!is(dense, "generalMatrix")) pack(dense))
}
positive <- as(crossprod(Matrix(square, sparse = FALSE)), "dpoMatrix")
one_side <- sparseMatrix(1:2, c(2, 2), x = 1:2, symmetric = TRUE, dimnames = list(NULL, c("p", "q")))
matrices <- c(
  matrices, positive, pack(positive), as(positive, "corMatrix"), one_side,
  Diagonal(2), Diagonal(2, c(3, 0)), Diagonal(2, c(TRUE, FALSE)), as(c(2L, 3L, 1L), "pMatrix"),
  as(c(2L, 2L, 1L), "indMatrix"), t(as(c(2L, 2L, 1L), "indMatrix")), Matrix(nrow = 0, ncol = 0),
  diagN2U(as(triu(square) * 0 + diag(3) + upper.tri(square), "triangularMatrix") |> as("CsparseMatrix")),
  new("dgTMatrix", i = c(0L, 0L), j = c(1L, 1L), x = c(1, 2), Dim = c(1L, 2L)),
  new("lgTMatrix", i = c(0L, 0L), j = c(1L, 1L), x = c(TRUE, TRUE), Dim = c(1L, 2L)),
  sparseMatrix(1:2, 1:2, x = c(TRUE, NA), dims = 2:3)
)
names(matrices) <- make.unique(vapply(matrices, class, ""))

# ---- tm ----
texts <- c(a = "Tax the banks, tax them", b = "", c = "The army won the war")
volatile <- VCorpus(VectorSource(texts))
for (i in 1:3) meta(volatile[[i]], "datetimestamp") <- as.POSIXlt(sprintf("2020-03-0%d 12:00", i), tz = "GMT")
noted <- volatile
content(noted[[1]]) <- c("First line.", "Second line.")
meta(noted[[1]], "author") <- c("A B", "C D")
meta(noted[[1]], "word count") <- 4L
meta(noted[[3]], "author") <- "E F"
meta(noted[[3]], "date") <- as.Date("2020-01-02")
meta(noted, "title", type = "corpus") <- "Speeches"
framed <- DataframeSource(data.frame(doc_id = names(texts), text = texts, year = 1990:1992))
corpora <- list(
  volatile = volatile, noted = noted, one = volatile[1], simple = SimpleCorpus(VectorSource(texts)),
  unnamed = SimpleCorpus(VectorSource("One text")), framed = SimpleCorpus(framed)
)
counts <- list(
  documents = DocumentTermMatrix(volatile), terms = TermDocumentMatrix(volatile),
  weighted = suppressWarnings(weightTfIdf(DocumentTermMatrix(volatile))), simple = DocumentTermMatrix(corpora$framed),
  column_names = `rownames<-`(square, NULL), row_names = `colnames<-`(square, NULL), flags = square > 2,
  dense = `rownames<-`(general, NULL)
)

# ---- Columns that are no plain vector ----
setClass("Period", contains = "numeric", representation(day = "numeric"))
setClass("Runs", representation(values = "numeric", lengths = "integer"))
columns <- data.frame(n = 1:3)
columns$id <- as.integer64(c("1234567890123456789", NA, "-2"))
columns$small_id <- as.integer64(c(1, 0, NA))
columns$time <- as.POSIXlt(as.POSIXct("2020-10-25 00:30:00.25", tz = "UTC") + c(0, NA, 3600), "Europe/Zurich")
columns$clock <- strptime(c("2020-03-01", "2021-04-02", "none"), "%Y-%m-%d", tz = "UTC")
columns$grid <- matrix(1:6, 3)
columns$scores <- matrix(c(0.5, NA, 1:4), 3, dimnames = list(NULL, c("p", "q")))
columns$inner <- data.frame(p = 1:3, q = factor(c("x", NA, "z")))
columns$record <- vctrs::new_rcrd(list(low = 1:3, high = c(2.5, 4, 6)), class = "range")
columns$period <- new("Period", c(1, 2, 3), day = c(7, 8, 9))
picked <- c(3, 1, 1)
rearranged <- `rownames<-`(columns[picked, ], NULL)
rownames(rearranged$inner) <- NULL
rearranged$period <- new("Period", picked, day = columns$period@day[picked])
objects <- structure(list(
  words = anonymous(tokens(texts)), sparse = as(general, "CsparseMatrix"),
  runs = new("Runs", values = 5, lengths = 3L)
), class = "data.frame", row.names = c(NA, -3L))

renamed <- anonymous(dfm(tokens(texts)))
dimnames(renamed)[[1]] <- c("p", "q", "r")

keys <- list(
  repeated = list(A = c("a", "B"), C = "c", A = "d"),
  nested = list(US = list("Washington DC", MA = "Boston", MA = "Salem", CA = list(LA = "x", "y")), JP = "Tokyo", US = "z"),
  empty = list(a = NULL, b = list(), c = list("x", "x", NULL), d = c("x", " x")),
  others = list(a = phrase("x y"), b = matrix(letters[1:4], 2), c = data.frame(p = "x", q = "y"))
)

words <- list(a = c("x", NA), a = c(1e5, 0.5), b = NULL, c = factor(c("v", "u")), d = TRUE, e = 1:2, f = list("x"))

saveRDS(list(
  words = list(given = words, wanted = anonymous(as.tokens(words, unique_docnames = FALSE))),
  phrases = list(city = c("new", "york"), word = "times"),
  keys = beside(keys, function(x) anonymous(dictionary(x))),
  matrices = beside(matrices, function(x) as(x, "matrix") + 0),
  corpora = beside(corpora, function(x) anonymous(corpus(x))),
  counts = beside(counts, function(x) anonymous(as.dfm(x))),
  columns = columns, rearranged = rearranged, objects = objects, renamed = renamed,
  ids = list(one = columns$id[1], grid = structure(columns$id[c(1, 3)], dim = 1:2))
), file.path(commandArgs(trailingOnly = TRUE), "packages.rds"), compress = "xz")
