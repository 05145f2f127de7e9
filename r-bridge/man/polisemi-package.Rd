\name{polisemi-package}
\alias{polisemi-package}
\alias{polisemi}
\alias{has_polisemi}
\title{Fit quanteda's models in Python}
\description{
Write \code{polisemi::} in place of \code{seededlda::}, \code{newsmap::} or \code{wordmap::} before
a model's function. The model is fitted by the Python library polisemi, and comes back in the class
of the R package, whose \code{terms()}, \code{topics()} and \code{predict()} then work on it.
}
\usage{
has_polisemi()
}
\value{
\code{has_polisemi()} is \code{TRUE} if reticulate's Python can load the library.
}
\section{Setting up}{
Install the Python library in an environment of its own. Then name that environment's interpreter in
\file{.Renviron}, as in \code{RETICULATE_PYTHON=~/polisemi/.venv/bin/python}, or call
\code{\link[reticulate]{use_python}()} before the first fit.

The first call in a session starts Python, which takes a few seconds. The first after installing
also compiles the sampler.
}
\section{Conditions}{
Bad input is an error of class \code{polisemi_error}, and a warning has the class
\code{polisemi_warning}. A fit can be interrupted as any R call can.
}
\seealso{
\code{\link{textmodel_lda}}, \code{\link{textmodel_newsmap}}, \code{\link{call_polisemi}},
\code{\link{conversion}}, \code{\link{record}}
}
\examples{
has_polisemi()
}
