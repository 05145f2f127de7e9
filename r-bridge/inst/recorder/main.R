# Runs a script and records its calls of the ported packages: Rscript main.R SCRIPT RECORD
# The recorder uses base R alone, and none of its names can be seen from the script.
local(envir = new.env(parent = baseenv()), {
  given <- commandArgs(trailingOnly = TRUE)
  own_file <- grep("^--file=", commandArgs(), value = TRUE)[1]
  folder <- dirname(gsub("~+~", " ", sub("^--file=", "", own_file), fixed = TRUE))
  for (part in setdiff(dir(folder, "[.]R$"), "main.R")) {
    sys.source(file.path(folder, part), environment(), keep.source = FALSE)
  }
  record_script(given[1], given[2])
})
