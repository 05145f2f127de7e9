\name{textmodel_lda}
\alias{textmodel_lda}
\alias{textmodel_seqlda}
\alias{textmodel_seededlda}
\title{Plain, sequential and seeded LDA}
\description{
Fit the models of the package seededlda. After the same \code{set.seed()} the estimates are the
same, and R's random stream is left where seededlda leaves it, whatever the \code{RNGkind()}.
}
\usage{
textmodel_lda(x, k = 10, max_iter = 2000, auto_iter = FALSE, alpha = 0.5,
  beta = 0.1, gamma = 0, adjust_alpha = 0, model = NULL,
  update_model = FALSE, batch_size = 1,
  verbose = quanteda_options("verbose"), ...)

textmodel_seqlda(x, k = 10, max_iter = 2000, auto_iter = FALSE,
  alpha = 0.5, beta = 0.1, batch_size = 1, model = NULL,
  verbose = quanteda_options("verbose"), ...)

textmodel_seededlda(x, dictionary, levels = 1,
  valuetype = c("glob", "regex", "fixed"), case_insensitive = TRUE,
  residual = 0, weight = 0.01, max_iter = 2000, auto_iter = FALSE,
  alpha = 0.5, beta = 0.1, gamma = 0, adjust_alpha = 0, batch_size = 1,
  ..., verbose = quanteda_options("verbose"))
}
\arguments{
\item{x}{A dfm of whole counts.}
\item{k}{The number of topics, up to 1,000.}
\item{max_iter}{The number of sweeps, at least 100.}
\item{auto_iter}{Stop early, once the number of tokens that change topic no longer falls.}
\item{alpha, beta}{The priors of a topic in a document and of a word in a topic: one value, or one
  for each topic.}
\item{gamma}{From 0 to 1, how much a sentence follows the topics of the one before it.
  \code{textmodel_seqlda()} sets it to 0.5.}
\item{adjust_alpha}{From 0 to 1, how far \code{alpha} follows the sizes of the topics.}
\item{model}{A fitted model whose topics to apply to \code{x}.}
\item{update_model}{With \code{model}, use the features of \code{x} rather than the model's.}
\item{batch_size}{1 for seededlda's own draws, on one core. Any smaller value selects a faster sampler
  that uses every core, or as many as the environment variable \code{POLISEMI_THREADS} gives when
  polisemi is first called.}
\item{verbose}{Report progress even where there is no terminal.}
\item{dictionary}{A quanteda dictionary of seed words, with a key for each topic.}
\item{levels}{The levels of keys that are topics.}
\item{valuetype, case_insensitive}{How seeds are matched with features.}
\item{residual}{The number of further topics without seeds. The option
  \code{seededlda_residual_name} names them.}
\item{weight}{From 0 to 1, the strength of the seeds: one value, or one for each key.}
\item{...}{\code{rng}, the build of seededlda to reproduce, by default \code{\link{local_rng}()}.
  For \code{textmodel_seededlda()} also \code{allow_unseeded}, \code{remove_padding}, and options of
  \code{\link[quanteda]{dfm_trim}()} that limit which features can be seeds.}
}
\value{
A list of class \code{textmodel_lda} with seededlda's fields. One more field, \code{polisemi},
records the \code{rng}.
}
\section{Differences from seededlda}{
\itemize{
\item A topic none of whose seeds occur is an error, unless \code{allow_unseeded = TRUE}. Single
  seeds that do not occur give a warning.
\item \code{textmodel_seededlda()} leaves out padding, unless \code{remove_padding = FALSE}.
  seededlda makes it a heavy seed of every topic.
\item \code{valuetype} and \code{case_insensitive} are applied. seededlda ignores them.
\item With \code{batch_size < 1}, \code{set.seed()} gives one result on any number of threads, and
  \code{rng} has no effect. seededlda gives another result on each run, or on one thread
  that of \code{batch_size = 1}.
\item Fractional counts are an error. seededlda rounds them down.
}
}
\examples{
if (has_polisemi()) {
  dfmt <- quanteda::dfm(quanteda::tokens(c("tax tax budget", "war war army")))
  dict <- quanteda::dictionary(list(economy = "tax*", defense = "war"))
  set.seed(1234)
  polisemi::textmodel_seededlda(dfmt, dict)$theta
}
}
