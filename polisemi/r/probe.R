# Saves what this R has, for installation.py: probe.R FILE PACKAGE...
args <- commandArgs(trailingOnly = TRUE)
found <- list(version = format(getRversion()), home = R.home(), packages = list(), broken = list())

for (name in args[-1]) {
  if (!nzchar(system.file(package = name))) next
  tryCatch(
    found$packages[[name]] <- getNamespaceVersion(loadNamespace(name))[["version"]],
    error = function(error) found$broken[[name]] <<- conditionMessage(error)
  )
}

if ("stringi" %in% names(found$packages)) {
  found$icu <- suppressWarnings(stringi::stri_info()$ICU.version)
}

if ("seededlda" %in% names(found$packages)) {
  counts <- quanteda::as.dfm(outer(1:12, 1:9) %% 5)
  set.seed(1, kind = "Mersenne-Twister", sample.kind = "Rejection")
  tryCatch(
    {
      fit <- seededlda::textmodel_lda(counts, 3, max_iter = 100, verbose = FALSE)
      found$sample <- fit[c("data", "theta")]
    },
    error = function(error) found$broken$seededlda <<- conditionMessage(error)
  )
}

saveRDS(found, args[1])
