\name{textmodel_newsmap}
\alias{textmodel_newsmap}
\alias{textmodel_wordmap}
\title{Newsmap and Wordmap}
\description{
Fit the models of the packages newsmap and wordmap, which score each feature by the classes that it
occurs with.
}
\usage{
textmodel_newsmap(x, y, label = c("all", "max"), smooth = 1,
  boolean = FALSE, drop_label = TRUE,
  verbose = quanteda_options("verbose"),
  entropy = c("none", "global", "local", "average"), ...)

textmodel_wordmap(x, y, label = c("all", "max"), smooth = 0.01,
  boolean = FALSE, drop_label = TRUE,
  entropy = c("none", "global", "local", "average"), residual = FALSE,
  verbose = quanteda_options("verbose"), ...)
}
\arguments{
\item{x}{A dfm of features.}
\item{y}{A dfm or matrix of classes for the same documents, usually
  \code{dfm(tokens_lookup(toks, dict))}.}
\item{label}{A document belongs to \code{"all"} of its classes, or only to those with the
  \code{"max"} count.}
\item{smooth}{What is added to every count. For Wordmap, as a share of the class's mean count.}
\item{boolean}{Count a feature once in each document.}
\item{drop_label}{Leave out the classes that never occur.}
\item{entropy}{Weight features by how evenly they spread over all documents (\code{"global"}), over
  those of each class (\code{"local"}), or by the \code{"average"} of that.}
\item{residual}{Add a class for the documents that have none. The option
  \code{wordmap_residual_name} names it.}
\item{verbose}{Report the size of the model.}
\item{...}{Further arguments of the Python function. An unknown one is an error.}
}
\value{
A list of class \code{textmodel_newsmap} or \code{textmodel_wordmap}, with the R package's fields.
}
\examples{
if (has_polisemi()) {
  toks <- quanteda::tokens(c("tax budget", "army war", "the budget"))
  dict <- quanteda::dictionary(list(economy = "tax", defense = "war"))
  classes <- quanteda::dfm(quanteda::tokens_lookup(toks, dict))
  polisemi::textmodel_newsmap(quanteda::dfm(toks), classes)$model
}
}
