# Runs the R code of a notebook as knitr or Jupyter would, and renders nothing.

CHUNK_START <- "^([\t >]*)(```+)\\s*\\{([a-zA-Z0-9_]+)( *[ ,].*)?\\}\\s*$"
INLINE <- "(?<!`)`(?:r[ #]|\\{r\\} )([^`]+)`"
INCLUDE <- "^\\s*\\{\\{< *include +[\"']?(.*?)[\"']? *>\\}\\}\\s*$"
STEERING <- c("eval", "error", "child", "file", "code", "ref.label", "engine")

the$labelled <- list()

read_lines <- function(path) {
  if (!file.exists(path)) stop(path, " does not exist")
  sub("^\ufeff", "", readLines(path, encoding = "UTF-8", warn = FALSE))
}

# Blank lines stand for all that comes before, so that each statement has the file's own line.
statements_of <- function(code, name, line = 1) {
  lines <- c(character(line - 1), code)
  the$statement <- srcref(srcfilecopy(name, lines), c(line, 1, line, 1)) # for a syntax error
  parse(text = lines, srcfile = attr(the$statement, "srcfile"), encoding = "UTF-8")
}

wrong_language <- function(path, language) {
  stop(
    basename(path), " has ", language, " code and no R code: name the R script first, and its ",
    "port after --against"
  )
}

# Cells count from 1, with those of text.
run_jupyter <- function(path) {
  notebook <- tryCatch(
    jsonlite::parse_json(paste(read_lines(path), collapse = "\n")),
    error = function(error) stop("cannot read ", basename(path), ": ", conditionMessage(error))
  )
  if (!"cells" %in% names(notebook)) stop(basename(path), " is not a notebook of Jupyter 4 or later")
  language <- c(notebook$metadata$kernelspec$language, notebook$metadata$language_info$name, "R")[1]
  if (toupper(language) != "R") wrong_language(path, language)
  setwd(dirname(path))
  for (i in seq_along(notebook$cells)) {
    cell <- notebook$cells[[i]]
    tags <- unlist(cell$metadata$tags)
    if (cell$cell_type != "code" || "skip-execution" %in% tags) next
    code <- strsplit(paste(unlist(cell$source), collapse = ""), "\r?\n")[[1]]
    run_statements(statements_of(code, paste("cell", i)), "raises-exception" %in% tags)
  }
}

run_markdown <- function(path) {
  lines <- read_lines(path)
  pieces <- pieces_of(lines)
  engines <- unlist(lapply(pieces, function(piece) piece$engine))
  if ("python" %in% engines && !"r" %in% engines) wrong_language(path, "Python")

  header <- read_yaml(front_matter(lines), c("params", "execute", "knitr"))
  if (!is.null(header$params)) {
    value_of <- function(given) eval(if (is.list(given)) given$value else given, globalenv())
    attach(list(params = lapply(header$params, value_of)), name = "params")
  }
  the$defaults <- list(eval = TRUE, error = FALSE)
  for (given in list(header$execute, header$knitr$opts_chunk)) {
    for (key in intersect(names(given), names(the$defaults))) the$defaults[[key]] <- given[[key]]
  }
  the$root <- header$knitr$opts_knit$root.dir
  hand_over <- function(...) {
    knitr::opts_chunk$set(the$defaults)
    knitr::opts_knit$set(root.dir = the$root)
  }
  if (isNamespaceLoaded("knitr")) hand_over() else setHook(packageEvent("knitr", "onLoad"), hand_over)
  run_pieces(path)
}

front_matter <- function(lines) {
  fences <- grep("^(---|[.]{3})\\s*$", lines)
  if (length(fences) < 2 || any(nzchar(trimws(lines[seq_len(fences[1] - 1)])))) return(character())
  lines[seq_len(fences[2] - 1)][-seq_len(fences[1])]
}

# A document's chunks, included files and inline code, in order.
pieces_of <- function(lines) {
  pieces <- list()
  at <- 1
  starts <- c(sort(c(grep(CHUNK_START, lines), grep(INCLUDE, lines, perl = TRUE))), length(lines) + 1)
  for (start in starts) {
    if (start < at) next
    pieces <- c(pieces, inline_code(lines[seq(at, length.out = start - at)], at))
    if (start > length(lines)) break
    parts <- regmatches(lines[start], regexec(CHUNK_START, lines[start]))[[1]]
    if (length(parts)) {
      ends <- grep(paste0("^[\t >]*", parts[3], "+\\s*$"), lines)
      at <- c(ends[ends > start], length(lines) + 1)[1] + 1
      code <- lines[seq(start + 1, length.out = at - start - 2)]
      piece <- chunk(tolower(parts[4]), parts[5], sub(paste0("^", trimws(parts[2], "right")), "", code))
    } else {
      at <- start + 1
      piece <- list(include = sub(INCLUDE, "\\1", lines[start], perl = TRUE))
    }
    pieces <- c(pieces, list(c(piece, line = start + 1)))
  }
  pieces
}

inline_code <- function(lines, first) {
  text <- paste(lines, collapse = "\n")
  found <- gregexpr(INLINE, text, perl = TRUE)
  one <- function(code, start) {
    line <- first + nchar(gsub("[^\n]", "", substr(text, 1, start)))
    list(code = strsplit(sub(INLINE, "\\1", code, perl = TRUE), "\n")[[1]], line = line)
  }
  unname(Map(one, regmatches(text, found)[[1]], found[[1]][found[[1]] > 0]))
}

# Its options stay unevaluated until its turn, as they may use what earlier chunks made.
chunk <- function(engine, heading, code) {
  if (engine != "r") return(list(engine = engine))
  listed <- function(text) as.list(str2lang(paste0("alist(", paste(text, collapse = "\n"), ")")))[-1]
  heading <- trimws(heading, whitespace = "[ ,]")
  label <- regmatches(heading, regexpr("^[^,=]+(,|$)", heading))
  options <- listed(substring(heading, sum(nchar(label)) + 1))
  options$label <- c(options$label, trimws(label, whitespace = "[ ,\"']"))[1]
  comments <- sub("^\\s*#\\| ?", "", code[cumprod(grepl("^\\s*#\\|", code)) == 1])
  is_yaml <- grepl("^[^ :]+:($|\\s)", comments[1])
  more <- if (is_yaml) read_yaml(comments, c(STEERING, "label", "ref-label")) else listed(comments)
  options[chartr("-", ".", names(more))] <- more
  list(engine = engine, options = options, code = code)
}

# A child runs in its own folder, and an included file in that of its document.
run_pieces <- function(path, folder = home) {
  pieces <- pieces_of(read_lines(path))
  name <- basename(path)
  home <- normalizePath(dirname(path))
  for (piece in pieces) {
    label <- piece$options$label
    if (is.character(label) && !is.na(label)) the$labelled[[label]] <- c(piece, name = name)
  }
  for (piece in pieces) {
    setwd(home)
    if (!is.null(piece$include)) {
      run_pieces(piece$include, folder)
      next
    }
    has_knitr <- isNamespaceLoaded("knitr")
    setwd(folder)
    setwd(c(if (has_knitr) knitr::opts_knit$get("root.dir") else the$root, ".")[1])
    if (is.null(piece$engine)) {
      run_statements(statements_of(piece$code, name, piece$line))
    } else if (piece$engine == "r") {
      defaults <- if (has_knitr) knitr::opts_chunk$get(names(the$defaults)) else the$defaults
      run_chunk(c(piece, name = name), as.list(defaults), home)
    }
  }
}

run_chunk <- function(piece, options, home) {
  statements_of("", piece$name, piece$line - 1) # where an option that fails is said to be
  own <- piece$options[names(piece$options) %in% STEERING]
  options[names(own)] <- own
  options <- lapply(options, eval, globalenv())
  if (isFALSE(options$eval) || tolower(c(options$engine, "r")[1]) != "r") return()
  if (!is.null(options$child)) {
    setwd(home)
    for (child in normalizePath(trimws(unlist(strsplit(options$child, "[;,]"))), mustWork = FALSE)) {
      run_pieces(child)
    }
    return()
  }
  for (source in code_of(piece, options)) {
    statements <- statements_of(with_references(source$code), source$name, source$line)
    chosen <- if (is.numeric(options$eval)) options$eval else TRUE
    run_statements(statements, isTRUE(options$error), sort(seq_along(statements)[chosen]))
  }
}

# A chunk may take its code from files, from an option or from other chunks.
code_of <- function(piece, options) {
  if (!is.null(options$file)) {
    return(lapply(options$file, function(path) list(code = read_lines(path), name = path, line = 1)))
  }
  if (!is.null(options$ref.label)) return(the$labelled[intersect(options$ref.label, names(the$labelled))])
  if (!is.null(options$code)) piece$code <- options$code
  list(piece)
}

# `<<label>>` stands for that chunk's code, which must take one line here.
with_references <- function(code) {
  for (i in grep("^\\s*<<.+>>\\s*$", code)) {
    other <- with_references(the$labelled[[trimws(code[i], whitespace = "[\\s<>]")]]$code)
    code[i] <- sprintf("eval(str2expression(%s))", deparse1(as.character(other)))
  }
  code
}

# knitr and quanteda both need the package yaml. Code, as in `!r Sys.Date()`, stays unevaluated, and
# the key `n` is no flag.
read_yaml <- function(lines, wanted) {
  flag <- function(value) function(text) if (nchar(text) == 1) text else value
  handlers <- list(
    r = str2expression, expr = str2expression, "bool#yes" = flag(TRUE), "bool#no" = flag(FALSE)
  )
  found <- if (length(lines)) yaml::yaml.load(paste(lines, collapse = "\n"), handlers = handlers)
  found[intersect(names(found), wanted)]
}
