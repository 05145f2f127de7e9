\name{call_polisemi}
\alias{call_polisemi}
\title{Call any function of the Python library}
\description{
Calls a public function of polisemi by name, with R's objects as its arguments and its result.
}
\usage{
call_polisemi(.name, ...)
}
\arguments{
\item{.name}{The name of a function, such as \code{"tokens_compound"}, or of a data set.}
\item{...}{Its arguments. Dots in names stand for underscores. Options go by name, spelt in full.
  R functions and Python objects are passed as reticulate passes them.}
}
\details{
A function that draws random numbers takes them from R's stream and moves it on, unless you give
\code{seed}. One that has \code{rng} gets \code{\link{local_rng}()}, unless you give another.
The \code{*_sample} functions refuse the old \code{sample.kind = "Rounding"}.

Arguments are evaluated in R, so name a docvar by a string: \code{groups = "Party"}.
}
\value{
What \code{readRDS()} would read if Python saved the result. A result with no R form stays a Python
object.
}
\examples{
if (has_polisemi()) {
  toks <- call_polisemi("tokens", c(a = "Tax less."), remove_punct = TRUE)
  call_polisemi("dfm", toks)
}
}
