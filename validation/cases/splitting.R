# In the C locale, ICU's stock rules cut words at every full stop and colon.
in_english <- function(f) {
  function(...) {
    before <- stringi::stri_locale_set("en_US")
    on.exit(stringi::stri_locale_set(before))
    f(...)
  }
}
helpers$tokens_in_english <- in_english(quanteda::tokens)
for (name in c("tokenize_word2", "tokenize_word3", "corpus_trim", "char_trim")) {
  helpers[[name]] <- local({
    f <- getExportedValue("quanteda", name)
    in_english(f)
  })
}
