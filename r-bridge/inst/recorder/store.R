# The record's file: a first line, and then entries. Each is a letter, its length as a
# little-endian double, and an .rds file. "E" is an event. "V" is a value, and "P" a value in parts,
# which are values too. Values count from 1, and each is written once.

LARGE <- 2^18 # bytes from which a value is stored in parts, so that others can share them
REMEMBERED <- 40 # the latest values, which are known again without being written out
NOTED <- c("directory", "system") # the parts of quanteda's note that name the folder and the user

store <- new.env()

open_store <- function(path) {
  writeBin(charToRaw("polisemi record 1\n"), path)
  store$path <- normalizePath(path)
  store$draft <- tempfile()
  store$count <- 0L
  store$by_digest <- new.env()
  store$latest <- list()
  # zstd packs four times as fast as gzip, but only some builds of R 4.5 and later have it.
  has_zstd <- !inherits(try(close(zstdfile(store$draft, "wb")), silent = TRUE), "try-error")
  store$for_large <- if (has_zstd) zstdfile else gzfile
}

write_event <- function(event, ...) {
  draft(list(event = event, ...))
  append_draft("E")
}

# Format 2 writes every vector in full. Environments, which can hold anything, are left out.
draft <- function(x, packed = gzfile) {
  force(x) # which may store other values
  unlink(store$draft) # a file that is overwritten would be flushed to the disk
  connection <- packed(store$draft, "wb", compression = 1)
  on.exit(close(connection))
  serialize(x, connection, xdr = FALSE, version = 2, refhook = function(place) "environment")
}

# No connection stays open, as scripts call closeAllConnections().
append_draft <- function(letter) {
  connection <- file(store$path, "ab")
  writeBin(c(charToRaw(letter), writeBin(file.size(store$draft), raw(), endian = "little")), connection)
  close(connection)
  if (!file.append(store$path, store$draft)) stop("cannot write the record: is the disk full?")
}

# Returns the number of a value.
stored <- function(x) {
  if (inherits(x, "tokens_xptr")) {
    x <- quanteda::as.tokens(quanteda::as.tokens_xptr(x)) # a copy, as verbs change it in place
  }
  place <- recent_place(x)
  entry <- if (place) store$latest[[place]] else list(value = x, id = written(x))
  others <- if (place) store$latest[-place] else store$latest
  store$latest <- c(list(entry), others[seq_len(min(length(others), REMEMBERED))])
  entry$id
}

recent_place <- function(x) {
  for (place in seq_along(store$latest)) {
    if (identical(x, store$latest[[place]]$value, attrib.as.set = FALSE)) return(place)
  }
  0L
}

# quanteda notes the user's name and folder in each object, and a record is made to be passed on.
# An object can lie in any list or attribute, and in the call that a model keeps after do.call().
anonymous <- function(x) {
  if (!holds_note(list(x))) return(x)
  if (is_note(x)) x[names(x) %in% NOTED] <- NULL
  notes <- attributes(x)
  if (!is.null(notes$row.names)) notes$row.names <- .row_names_info(x, 0L)
  is_s4 <- isS4(x)
  if (holds_note(items <- items_of(x))) {
    items <- lapply(items, anonymous)
    x <- if (is.call(x)) as.call(items) else as.vector(items, typeof(x))
    attributes(x) <- notes
  }
  for (name in names(notes)) {
    if (holds_note(notes[name])) attr(x, name) <- anonymous(notes[[name]])
  }
  if (is_s4) asS4(x) else x
}

is_note <- function(x) typeof(x) == "list" && !is.object(x) && all(NOTED %in% names(x))

# Takes a whole level at a time, as lists can have millions of items and calls can be very deep.
holds_note <- function(items) {
  while (length(items)) {
    items <- items[!vapply(items, is.environment, NA)]
    nested <- items[!vapply(items, is.atomic, NA)]
    if (any(vapply(nested, is_note, NA))) return(TRUE)
    items <- unlist(c(lapply(items, attributes), lapply(nested, items_of)), FALSE, FALSE)
  }
  FALSE
}

items_of <- function(x) {
  is_nested <- typeof(x) %in% c("list", "pairlist", "expression", "language")
  if (!is_nested || inherits(x, "tokens")) return(list())
  attributes(x) <- if (is.call(x) || is.pairlist(x)) list(names = names(x))
  as.list(asS4(x, FALSE, FALSE))
}

written <- function(x) {
  x <- anonymous(x)
  is_large <- ((is.atomic(x) || is.list(x)) && length(x) > LARGE / 8) || utils::object.size(x) > LARGE
  in_parts <- is_large && !is.null(attributes(x)) && (is.atomic(x) || typeof(x) %in% c("list", "S4"))
  if (in_parts) draft(parts(x)) else draft(x, if (is_large) store$for_large else gzfile)
  digest <- paste(in_parts, tools::md5sum(store$draft))
  if (is.null(store$by_digest[[digest]])) {
    append_draft(if (in_parts) "P" else "V")
    store$by_digest[[digest]] <- store$count <- store$count + 1L
  }
  store$by_digest[[digest]]
}

parts <- function(x) {
  found <- list(s4 = isS4(x))
  notes <- attributes(x)
  if (!is.null(notes$row.names)) notes$row.names <- .row_names_info(x, 0L)
  found$attributes <- lapply(notes, stored)
  if (typeof(x) != "S4") {
    attributes(x) <- NULL
    if (is.list(x) && length(x) <= 100 && !is.null(notes$names) && !"types" %in% names(notes)) {
      found$items <- lapply(x, stored)
    } else {
      found$data <- stored(asS4(x, FALSE, FALSE))
    }
  }
  found
}
