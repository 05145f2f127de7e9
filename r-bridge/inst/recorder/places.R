# The line of a call. R knows only that of its statement, which in a pipe has many calls.

place_of <- function(name, written, depth) {
  statements <- lapply(rev(sys.calls()[seq_len(depth)]), attr, "srcref")
  statements <- Filter(function(at) !is.null(at) && !is.null(sites(attr(at, "srcfile"))), statements)
  statements <- c(statements, list(the$statement))
  for (at in statements) {
    source <- attr(at, "srcfile")
    found <- Filter(function(site) site$line >= at[7] && site$line <= at[8], sites(source)[[name]])
    if (length(found)) return(place(source, closest(found, as.list(written)[-1])$line))
  }
  place(attr(statements[[1]], "srcfile"), statements[[1]][7])
}

place <- function(source, line) {
  list(file = basename(source$filename), line = as.integer(line))
}

# A pipe adds a first argument that is not written. Of two that fit, each takes its turn.
closest <- function(found, given) {
  if (length(found) == 1) return(found[[1]])
  fits <- function(site) {
    identical(site$arguments, given) || identical(unname(site$arguments), unname(given[-1]))
  }
  if (length(fitting <- Filter(fits, found))) found <- fitting
  site <- found[[which.min(vapply(found, function(site) site$uses, 0))]]
  site$uses <- site$uses + 1
  site
}

# The calls that are written in a file, by function. NULL for code that is in no file.
sites <- function(source) {
  if (is.null(source$polisemi_read)) {
    source$polisemi_read <- TRUE
    is_file <- is.character(source$filename) && !source$filename %in% c("", "<text>")
    tokens <- if (is_file) utils::getParseData(source)
    if (!is.null(tokens)) source$polisemi_sites <- sites_in(tokens)
  }
  source$polisemi_sites
}

sites_in <- function(tokens) {
  rows <- which(tokens$token == "SYMBOL_FUNCTION_CALL")
  wholes <- tokens$parent[match(tokens$parent[rows], tokens$id)]
  site <- function(row, whole) {
    found <- list2env(list(line = tokens$line1[row], uses = 0))
    delayedAssign("arguments", assign.env = found, tryCatch(
      as.list(str2lang(utils::getParseText(tokens, whole)))[-1],
      error = function(error) NULL
    ))
    found
  }
  split(Map(site, rows, wholes), tokens$text[rows])
}
