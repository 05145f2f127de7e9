"""dfm_sample() and bootstrap_dfm()."""

import dataclasses

from polisemi._dfm.group import summed
from polisemi._dfm.object import Dfm, check_dfm
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import note, plural, warn
from polisemi.interface.progress import progress
from polisemi.interface.types import Groups, OneOrMore, PerDocument
from polisemi.objects.base import reported
from polisemi.objects.grouping import grouping
from polisemi.objects.sampling import from_groups, sample, with_seed
from polisemi.rng.rstream import Seed, open_stream


@public
def dfm_sample(
    x: Dfm,
    size: OneOrMore[float] | None = None,
    *,
    replace: bool = False,
    prob: PerDocument | None = None,
    by: Groups | None = None,
    seed: Seed = None,
    verbose: bool = False,
) -> Dfm:
    """Return a random sample of the documents, with all features. R: `dfm_sample()`.

    Args:
        x: A dfm. `corpus_sample()` says more about the other arguments.
        size: The number of documents to draw, or with `by`, the number from each group.
        replace: Let a document be drawn again.
        prob: A docvar's name or a weight for each document.
        by: A docvar's name or a value for each document, to sample within groups.
        seed: A number or an `RStream`, which picks the documents that R picks.
        verbose: Report the change in size.

    >>> ps.docnames(ps.dfm_sample(ps.dfm(ps.tokens(["tax", "war", "aid"])), 2, seed=1))
    ['text1', 'text2']
    """
    result = sample(check_dfm(x), size, replace, prob, by, seed)
    return reported("dfm_sample", x, result, verbose)


@public
def bootstrap_dfm(
    x: Dfm, n: int = 10, *, seed: Seed = None, verbose: bool = False
) -> dict[str, Dfm]:
    """Return dfms of documents rebuilt from their resampled sentences. R: `bootstrap_dfm()`.

    "dfm_0" holds the original documents. In "dfm_1" and the rest, each document has as many
    sentences as before, drawn from its own with replacement.

    Args:
        x: A dfm of sentences, from `corpus_reshape()`.
        n: The number of resamples.
        seed: A number or an `RStream`, which picks the sentences that R picks.
        verbose: Report the size of the result.

    >>> sentences = ps.corpus_reshape(ps.corpus({"a": "Tax. War."}))
    >>> ps.bootstrap_dfm(ps.dfm(ps.tokens(sentences)), 1, seed=2)["dfm_1"].to_pandas()
       tax    .  war
    a  2.0  2.0  0.0
    """
    settings, n = check_dfm(x).metadata.object, check.integer("n", n, 0)
    if settings["weight_df"]["scheme"] != "unary":
        raise ValueError("resampling changes document frequencies: call dfm_tfidf() afterwards")
    if settings["unit"] == "documents":
        warn("the dfm is of whole documents: call corpus_reshape() first, to resample sentences")
    stream, number = open_stream(seed)
    x, groups = with_seed(x, number), grouping(x.documents)
    result = {"dfm_0": summed(x, grouping(x.documents, fill=True))}
    with progress("Bootstrapping", n) as advance:
        for i in range(1, n + 1):
            rows = from_groups(stream, groups, None, replace=True)
            result[f"dfm_{i}"] = summed(x, dataclasses.replace(groups, rows=rows))
            advance(1)
    if verbose:
        note(f"bootstrap_dfm() made {plural(n, 'resample')} of {plural(len(groups), 'document')}")
    return result
