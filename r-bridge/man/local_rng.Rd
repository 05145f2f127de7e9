\name{local_rng}
\alias{local_rng}
\title{The build of seededlda that fits reproduce}
\description{
seededlda's estimates depend on the C++ library that it was compiled with. polisemi can reproduce
each of them, and by default reproduces the one that you have.
}
\usage{
local_rng()
}
\details{
The option \code{polisemi.rng} comes first: set it to give a whole lab the same numbers. Otherwise,
where seededlda is installed, a small fit tells its build, once in a session and without moving R's
random stream. Where it is not, the answer is \code{"clang"} on macOS and \code{"gcc"} elsewhere.
}
\value{
\code{"gcc"} (libstdc++ up to version 15), \code{"gcc16"} or \code{"clang"} (libc++).
}
\examples{
if (has_polisemi()) local_rng()
}
