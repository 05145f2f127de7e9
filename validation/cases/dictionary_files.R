helpers$saved_as <- function(name, text, encoding = "utf-8") {
  path <- tempfile(fileext = name)
  writeBin(iconv(text, "UTF-8", encoding, toRaw = TRUE)[[1]], path)
  path
}
