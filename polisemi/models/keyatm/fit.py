"""keyATM() and weightedLDA()."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from polisemi._dfm.object import Dfm
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import warn
from polisemi.models.keyatm import resume
from polisemi.models.keyatm.design import beyond_r
from polisemi.models.keyatm.documents import Docs, spelt, warn_of_empty
from polisemi.models.keyatm.keyword_tools import read_keywords
from polisemi.models.keyatm.model import KeyatmModel, Variant
from polisemi.models.keyatm.output import output
from polisemi.models.keyatm.run import FIELDS, Run
from polisemi.models.keyatm.settings import (
    ModelSettings,
    Options,
    Priors,
    as_dict,
    checked_options,
    checked_priors,
    checked_settings,
)
from polisemi.models.keyatm.start import Keywords, checked_keywords
from polisemi.patterns.dictionary import Dictionary
from polisemi.rng.rstream import RStream, Seed, is_chosen, open_stream
from polisemi.storage.files import as_path

_MOST_TOPICS = 10_000
_SEEDS = 100_000  # from which R draws one, if the options have none


@public
def keyATM(
    docs: Docs,
    model: Variant,
    no_keyword_topics: int,
    keywords: Keywords | Dictionary,
    *,
    model_settings: ModelSettings | Mapping[str, object] | None = None,
    priors: Priors | Mapping[str, object] | None = None,
    options: Options | Mapping[str, object] | None = None,
    keep: str | Sequence[str] | None = None,
    seed: Seed = None,
) -> KeyatmModel:
    """Return a keyword-assisted topic model (Eshima, Imai and Sasaki 2024). R: `keyATM()`.

    Args:
        docs: A dfm of counts, or the result of `keyATM_read()`.
        model: "base"; "covariates", in which they predict a document's topics; or "dynamic", in
            which the topics' shares change at points in time.
        no_keyword_topics: How many topics to add that have no keywords.
        keywords: The words of each other topic by its name, or a dictionary for `read_keywords()`.
        model_settings: For "covariates", the "covariates_formula" and its "covariates_data" (by
            default the docvars), which to "standardize", and "mh_use" for Metropolis-Hastings. For
            "dynamic", "num_states" and a "time_index" that numbers the periods from 1. For all,
            "slice_min" and "slice_max" bound alpha or the coefficients.
        priors: "beta" and "beta_s" for ordinary words and keywords, "gamma" for the choice between
            them, the starting "alpha", and the shape and scale of its prior: "eta_1" and "eta_2",
            and for topics with no keywords "eta_1_regular" and "eta_2_regular".
        options: The "seed" and the number of "iterations" (1,500), and R's others: see the manual.
            With a path as "resume", the fit is saved there, or continued if it is there already.
        keep: What else to store in `kept_values`, such as the tokens' topics "Z" and sources "S".
        seed: With no seed in `options`, the number for R's `set.seed()`, or an `RStream`.

    >>> x = ps.dfm(ps.tokens(ps.data_corpus_inaugural[:5], remove_punct=True))
    >>> keywords = {"war": ["war", "peace"], "law": ["law", "constitution"]}
    >>> ps.keyATM(x, "base", 1, keywords, options={"seed": 7, "iterations": 20}).phi.index.tolist()
    ['1_war', '2_law', 'Other_1']
    """
    others = check.integer("no_keyword_topics", no_keyword_topics, 0, _MOST_TOPICS)
    words = [] if keywords is None else keywords
    return _fit(docs, model, others, words, model_settings, priors, options, keep, seed)


@public
def weightedLDA(
    docs: Docs,
    model: Variant,
    number_of_topics: int,
    *,
    model_settings: ModelSettings | Mapping[str, object] | None = None,
    priors: Priors | Mapping[str, object] | None = None,
    options: Options | Mapping[str, object] | None = None,
    keep: str | Sequence[str] | None = None,
    seed: Seed = None,
) -> KeyatmModel:
    """Return a `keyATM()` with no keywords: LDA in which rare words weigh more. R: `weightedLDA()`.

    Args:
        docs: A dfm of counts, or the result of `keyATM_read()`.
        model: "base", "covariates" or "dynamic".
        number_of_topics: How many topics to fit.
        model_settings: As in `keyATM()`, like `priors`, `options`, `keep` and `seed`.

    >>> x = ps.dfm(ps.tokens(ps.data_corpus_inaugural[:5], remove_punct=True))
    >>> ps.weightedLDA(x, "base", 3, options={"seed": 7, "iterations": 20}).theta.shape
    (5, 3)
    """
    k = check.integer("number_of_topics", number_of_topics, 1, _MOST_TOPICS)
    return _fit(docs, model, k, None, model_settings, priors, options, keep, seed)


def _fit(
    docs: Docs,
    model: Variant,
    others: int,
    keywords: Keywords | Dictionary | None,
    settings: Any,
    priors: Any,
    given: Any,
    keep: str | Sequence[str] | None,
    seed: Seed,
) -> KeyatmModel:
    given = as_dict("options", given)
    kept = [] if keep is None else [check.choice("keep", n, FIELDS) for n in check.vector(keep)]
    if given.get("seed") is None:
        given["seed"] = math.floor(open_stream(seed)[0].next_uniform() * _SEEDS)
    else:
        check.unused('with options["seed"]', seed=is_chosen(seed))
    options = checked_options(given, model, keywords is not None)
    text = spelt(docs)
    if not len(text.words):
        raise ValueError("the documents have no tokens to fit topics to: keep more, or trim less")
    if isinstance(docs, Dfm) or docs.get("doc_index") is None:  # or else keyATM_read() has warned
        warn_of_empty(text)
    if isinstance(keywords, Dictionary):
        keywords = read_keywords(docs=docs, dictionary=keywords)
    found = {} if keywords is None else checked_keywords(keywords, text.vocab, options["prune"])
    run = Run(
        text=text,
        model=model,
        keywords=found,
        no_keyword_topics=others,
        settings=checked_settings(settings, model, text),
        priors=checked_priors(priors, model, len(found), len(found) + others),
        options=options,
    )
    path = as_path(options["resume"]) if options["resume"] else None
    if path and not path.parent.is_dir():
        raise FileNotFoundError(f'the folder of options["resume"] does not exist: {path.parent}')
    if path and path.exists():
        if "iterations" not in given:
            raise ValueError(f'to resume {path}, give the number to add as options["iterations"]')
        resume.restore(run, path, given | as_dict("priors", priors))
    else:
        run.start()
    run.iterate(options["iterations"])
    if run.is_beyond_r:
        warn(beyond_r(run.settings))
    if path:
        resume.save(run, path)
    if type(seed) is RStream:  # R seeds its session's stream for the fit, and leaves it there
        seed.state = run.stream.state
    # What R would not keep, but verify() needs.
    kept += ["model_settings"] * bool(settings) + ["W"] * (not text.in_order)
    return output(run, kept)
