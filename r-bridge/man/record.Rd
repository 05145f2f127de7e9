\name{record}
\alias{record}
\title{Record a script, to check it where there is no R}
\description{
Runs a script in a new R process, and writes one file with its calls of quanteda and the other ported
packages, their arguments and results, and the script's variables. It needs no Python.
}
\usage{
record(script, file = NULL)
}
\arguments{
\item{script}{An .R, .Rmd, .qmd or .ipynb file. It is run unchanged, and can do whatever you can.}
\item{file}{Where to write the record. By default it is beside the script, with the extension
\file{.record}. An earlier record is replaced, and no other file is.}
}
\details{
The script sees this session's libraries, but not its variables or options. An .R file runs in the
working directory, and a notebook in its own folder.

If the script stops at an error, the record has what ran, and a warning says so. If R crashes, no
record is written.

On any machine, \code{polisemi verify study.record} then makes each call again in Python, and
\code{--against port.py} also compares the variables of a port.

A record holds the script's data, with every text that it read. Share it only as you would share
those.
}
\value{
The record's path, invisibly.
}
\examples{
script <- tempfile(fileext = ".R")
writeLines("words <- c('tax', 'war')", script)
file <- record(script)
unlink(c(script, file))
}
