# As much of YAML as notebooks use for parameters and options: maps, lists and single values.

# Returns the values of the `wanted` keys. The others, which may be any YAML, are not read.
read_yaml <- function(lines, wanted = NULL) {
  lines <- lines[!grepl("^\\s*(#|$)", lines)]
  if (!length(lines)) return(NULL)
  indents <- regexpr("\\S", lines)
  is_item <- grepl("^\\s*- ", lines)
  if (all(is_item)) return(simplified(lapply(sub("^\\s*- ", "", lines), yaml_value)))
  pair <- "^\\s*[\"']?([^\"':]+?)[\"']?\\s*:(\\s+|$)(.*)$"
  found <- list()
  for (entry in split(lines, cumsum(indents <= indents[1] & !is_item))) {
    key <- sub(pair, "\\1", entry[1], perl = TRUE)
    if (!is.null(wanted) && !key %in% wanted) next
    if (!grepl(pair, entry[1], perl = TRUE)) stop("cannot read this YAML: ", entry[1])
    rest <- sub("^#.*", "", sub(pair, "\\3", entry[1], perl = TRUE))
    whole <- paste(trimws(c(rest, entry[-1])), collapse = " ")
    found[key] <- list(if (nzchar(rest)) yaml_value(whole) else read_yaml(entry[-1]))
  }
  found
}

# Code, as in `!r Sys.Date()`, is returned unevaluated.
yaml_value <- function(text) {
  quoted <- "\"(?:[^\"\\\\]|\\\\.)*\"|'(?:[^']|'')*'"
  if (grepl("^!(r|expr)\\s", text)) {
    code <- sub("^\\S+\\s+", "", text)
    is_quoted <- grepl(paste0("^(", quoted, ")$"), code, perl = TRUE)
    return(str2expression(if (is_quoted) yaml_value(code) else code))
  }
  outside <- paste0("(?<!\\w)(?:", quoted, ")(*SKIP)(*FAIL)|")
  text <- trimws(sub(paste0(outside, "\\s#.*"), "", text, perl = TRUE))
  inner <- substr(text, 2, nchar(text) - 1)
  items <- function() {
    commas <- gregexpr(paste0(outside, "\\[[^]]*\\](*SKIP)(*FAIL)|,"), inner, perl = TRUE)
    Filter(nzchar, trimws(regmatches(inner, commas, invert = TRUE)[[1]]))
  }
  switch(substr(text, 1, 1),
    "\"" = str2lang(text),
    "'" = gsub("''", "'", inner),
    "[" = simplified(lapply(items(), yaml_value)),
    "{" = read_yaml(items()),
    "|" = , ">" = , "&" = , "*" = , "!" = call("stop", paste("cannot read this YAML:", text)),
    if (grepl("^(y|yes|true|on)$", tolower(text))) TRUE
    else if (grepl("^(n|no|false|off)$", tolower(text))) FALSE
    else if (grepl("^[-+]?(0|[1-9][0-9]*|[0-9]*[.][0-9]+([eE][-+][0-9]+)?)$", text)) {
      utils::type.convert(text, as.is = TRUE)
    } else if (!tolower(text) %in% c("~", "null")) text
  )
}

simplified <- function(items) {
  kinds <- unique(vapply(items, typeof, ""))
  if (length(kinds) == 1 && all(lengths(items) == 1) && is.atomic(items[[1]])) unlist(items) else items
}
