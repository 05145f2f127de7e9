\name{conversion}
\alias{conversion}
\title{quanteda's objects in reticulate}
\description{
Once this package is loaded, \code{\link[reticulate]{r_to_py}()} turns a corpus, tokens, dfm, fcm,
dictionary or fitted model into polisemi's object, and \code{\link[reticulate]{py_to_r}()} turns it
back. So they also cross in calls to Python, and between the chunks of an R Markdown file.
}
\details{
An object that goes to Python and back is \code{identical()} to what it was. Other values, such as
data frames, are converted by reticulate's own rules; \code{\link{call_polisemi}()} applies
polisemi's rules to them too.
}
\examples{
if (has_polisemi()) {
  dfmt <- quanteda::dfm(quanteda::tokens("Tax less."))
  in_python <- reticulate::r_to_py(dfmt)
  identical(reticulate::py_to_r(in_python), dfmt)
}
}
