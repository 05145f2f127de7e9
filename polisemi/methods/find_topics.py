"""find_topics(): from texts to topics, with no seed words."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd

import polisemi as ps
from polisemi._corpus.object import Corpus, check_corpus
from polisemi._corpus.reshape import corpus_reshape
from polisemi._dfm.object import Dfm
from polisemi._dfm.select import dfm_remove
from polisemi._dfm.trim import dfm_trim
from polisemi.display import printing
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import arg, listing, plural, suggestion, warn, worded
from polisemi.interface.types import Subset
from polisemi.methods.covariates import covariate_effects, with_covariates
from polisemi.methods.findings.effects import Effects
from polisemi.methods.passages import corpus_passages
from polisemi.methods.prepare import Unit, Words, prepare_texts, recorded, subset_of, symbols_in
from polisemi.methods.prevalence import prevalence
from polisemi.methods.themes import are_long, common_words, for_documents
from polisemi.methods.unit_table import unit_table
from polisemi.models.categorical import term_table, terms
from polisemi.models.choose_k import choose_k
from polisemi.models.dtm.fit import textmodel_dtm
from polisemi.models.dtm.paths import period_terms
from polisemi.models.lda.fit import textmodel_lda
from polisemi.models.lda.measures import sizes
from polisemi.models.periods import document_times
from polisemi.models.quality import exclusivity, frex_terms, semantic_coherence
from polisemi.models.topic_model import TopicModel
from polisemi.objects.immutable import Immutable
from polisemi.rng.rstream import Seed
from polisemi.stats.confusion import Labelling

_TERMS, _TOPICS_SHOWN = 50, 25
_EM_STEPS = 500  # stm's own limit


@dataclass(frozen=True, eq=False, repr=False)
class FoundTopics(Immutable):
    """The result of `find_topics()`.

    Attributes:
        model: The fitted model, which is the part to save.
        topics: A row for each unit: doc_id, segment, its likeliest topic, its shares and docvars.
        terms: Each topic's 50 likeliest words.
        overview: What `topic_overview()` gives.
        texts: The texts of the rows of `topics`.
        settings: Every choice that was made.
        period_terms: With `time`, what `period_terms()` gives.
        prevalence: With `time`, the topics' shares in each period.
        choose_k: With `compare`, what `choose_k()` gives.
        effects: With `covariates`, their effects on the topics' shares.
    """

    model: TopicModel
    topics: pd.DataFrame
    terms: pd.DataFrame
    overview: pd.DataFrame
    texts: Corpus
    settings: dict[str, Any]
    period_terms: pd.DataFrame | None = None
    prevalence: pd.DataFrame | None = None
    choose_k: pd.DataFrame | None = None
    effects: Effects | None = None

    @property
    def fitted_to(self) -> str:
        """What the model was fitted to, such as "900 passages of 40 documents"."""
        units = plural(len(self.model.data), self.settings["unit"][:-1])
        is_cut = self.settings["unit"] == "passages"
        return f"{units} of {plural(len(self.topics), 'document')}" if is_cut else units

    def __repr__(self) -> str:
        model, shares = self.model, self.overview.set_index("topic")["share"]
        periods = "" if self.prevalence is None else f" over {len(self.prevalence):,} periods"
        lines = [
            f"Fitted {plural(model.k, 'topic')} to {self.fitted_to}{periods} "
            f"(seed {model.seed}; {plural(model.phi.shape[1], 'word')})."
        ]
        if common := self.settings.get("common_words"):
            count = plural(len(common), "word")
            lines.append(f"Left out {count} common to all subjects: {listing(common, 5)}.")
        width, top = len(shares.index[-1]), terms(model, 7)
        lines.append("")
        for topic, share in shares.head(_TOPICS_SHOWN).items():
            lines.append(f"  {topic:<{width}}  {share:>4.0%}  {', '.join(top[topic])}")
        if model.k > _TOPICS_SHOWN:
            lines.append(f"  and {model.k - _TOPICS_SHOWN} more")
        if self.choose_k is not None:
            lines += ["", *self.choose_k.round(3).to_string(index=False).splitlines()]
        return "\n".join(map(printing.escaped, lines))


@public
def find_topics(
    x: Corpus,
    k: int = 10,
    *,
    model: Literal["lda", "stm"] | None = None,
    covariates: str | None = None,
    compare: Sequence[int] | None = None,
    subset: Subset = None,
    unit: Unit | None = None,
    language: str | None = "auto",
    stopwords: Words | None = None,
    remove: Words | None = None,
    stem: bool = False,
    min_termfreq: int | None = None,
    max_docfreq: float | None = None,
    max_iter: int | None = None,
    seed: Seed = None,
    time: str | None = None,
    interval: float | str | None = None,
    chain_variance: float | None = None,
) -> FoundTopics:
    """Clean texts and return their topics, by LDA or by a structural or dynamic topic model.

    The command is `polisemi topics`.

    Args:
        x: A corpus.
        k: The number of topics.
        model: "lda", which with `time` is dynamic, or "stm". By default "stm" if there are
            `covariates`.
        covariates: For `stm()`, a formula of the docvars that the topics' shares depend on, such
            as "~ region + s(year)". The result then has their `effects`.
        compare: Numbers of topics to measure with `choose_k()`.
        unit: What to cut the texts into. By default they stay whole, but long ones are fitted by
            their `corpus_passages()`, unless by `stm()` or with `time` or `max_docfreq`.
        language: With `subset`, `stopwords`, `remove`, `stem` and `min_termfreq`, as in
            `prepare_texts()`.
        max_docfreq: Drop the words that a larger share of the units have. By default drop the
            `common_words()`. With 1, nothing is dropped, not even symbols such as "$".
        max_iter: With `seed`, as in `textmodel_lda()` or `textmodel_dtm()`, or the `max_em_its`
            of `stm()`.
        time: The docvar of years or dates. With `interval` and `chain_variance`, as in
            `textmodel_dtm()`.

    >>> texts = ps.corpus(["Tax the banks, tax the rich.", "The army won the war."] * 10)
    >>> ps.find_topics(texts, 2, seed=1).topics["topic"].nunique()
    2
    """
    x = subset_of(x, subset)
    if is_stm := model == "stm" or (model is None and covariates is not None):
        given = {"time": time is not None, "compare": compare is not None}
        check.unused(worded(t"with {arg('model', 'stm')}"), **given)
        check.integer("k", k, 2)
    else:
        check.unused(worded(t"with {arg('model', 'lda')}"), covariates=covariates is not None)
    if covariates is not None:
        x, covariates = with_covariates(check_corpus(x), covariates)
    drift = {"interval": interval, "chain_variance": chain_variance}
    if time is None:
        check.unused(
            worded(t"without {arg('time', ...)}"), **{k: v is not None for k, v in drift.items()}
        )
    else:
        _check_times(x, time)
    may_cut = not is_stm and (unit, time, max_docfreq) == (None, None, None)
    in_passages = may_cut and are_long(check_corpus(x))
    prepared = prepare_texts(
        corpus_passages(x) if in_passages else x,
        unit="rows" if in_passages else unit or "documents",
        language=language,
        stopwords=stopwords,
        remove=remove,
        stem=stem,
        min_termfreq=min_termfreq,
    )
    counts = prepared.dfm
    settings: dict[str, Any] = prepared.settings | {"stem": stem, "max_docfreq": max_docfreq}
    if max_docfreq != 1 and (symbols := symbols_in(counts.features)):
        counts, settings["symbols"] = dfm_remove(counts, symbols, valuetype="fixed"), symbols
    if max_docfreq is None:
        settings["common_words"] = common_words(prepared.counted)
        counts = dfm_remove(counts, settings["common_words"], valuetype="fixed")
    elif check.number("max_docfreq", max_docfreq, 0, 1) < 1:
        counts = dfm_trim(counts, max_docfreq=max_docfreq, docfreq_type="prop")
        if not counts.features:
            raise ValueError(worded(t"no word is left: raise {arg('max_docfreq')}"))
    if in_passages:
        counts, settings["unit"] = for_documents(counts), "passages"

    texts = prepared.units
    if is_stm and len(kept := np.flatnonzero(counts.row_sums())) < len(counts):
        empty = counts.documents.name_index.delete(kept)
        warn(f"left out {plural(len(empty), 'text')} with no word left: {listing(empty, 3)}")
        counts, texts = counts.take(kept), texts.take(kept)

    fit: Any = _stm if is_stm else textmodel_lda if time is None else textmodel_dtm
    options: dict[str, Any] = {"time": time, **drift, "max_iter": max_iter, "seed": seed}
    options |= {"covariates": covariates, "max_iter": max_iter or _EM_STEPS} if is_stm else {}
    options = {name: value for name, value in options.items() if value is not None}
    fitted = fit(counts, k, **options)
    options |= {"seed": fitted.seed, "max_iter": options.get("max_iter") or fitted.max_iter}
    settings |= {"model": fitted.call.function, "k": k, **options, **recorded(subset)}

    tables: dict[str, Any] = {}
    if is_stm:
        ended = fitted.convergence
        settings["fit"] = {"iterations": int(ended["its"]), "converged": bool(ended["converged"])}
    if covariates is not None:
        tables["effects"] = covariate_effects(fitted, covariates)
    if time is not None:
        tables = {
            "period_terms": period_terms(fitted),
            "prevalence": prevalence(fitted).reset_index(),
        }
        settings["fit"] = {
            "chain_variance": fitted.chain_variance,
            "iterations": fitted.last_iter,
            "converged": fitted.converged,
        }
    if compare is not None:
        tables["choose_k"], settings["compare"] = choose_k(counts, compare, **options), compare
    units = unit_table(fitted, texts=texts if unit in ("sentences", "paragraphs") else None)
    texts = corpus_reshape(x, "documents") if in_passages else texts
    words = term_table(fitted.phi, _TERMS, "probability")
    return FoundTopics(fitted, units, words, topic_overview(fitted), texts, settings, **tables)


def _stm(x: Dfm, k: int, max_iter: int, covariates: str | None = None, seed: Seed = None) -> Any:
    return ps.stm(x, K=k, prevalence=covariates, max_em_its=max_iter, seed=seed, verbose=False)


@public
def topic_overview(x: Labelling) -> pd.DataFrame:
    """Return a row for each topic: its share, coherence, exclusivity, likeliest and FREX terms.

    Args:
        x: A fitted model of topics or classes, or the result of `classify()`.

    >>> x = ps.dfm(ps.tokens(["tax tax budget", "war war army"]))
    >>> list(ps.topic_overview(ps.textmodel_lda(x, 2, seed=1)))
    ['topic', 'share', 'coherence', 'exclusivity', 'terms', 'frex']
    """
    columns = {
        "share": sizes(x),
        "coherence": semantic_coherence(x),
        "exclusivity": exclusivity(x),
        "terms": terms(x).agg(", ".join),
        "frex": frex_terms(x).agg(", ".join),
    }
    return pd.DataFrame(columns).reset_index(names="topic")


def _check_times(x: Corpus, name: str) -> None:
    """Find fault with the times before the texts are cleaned."""
    if name not in (columns := check_corpus(x).documents.variables.columns):
        raise ValueError(
            worded(t"{arg('time', name)} names no column: {suggestion(name, columns)}")
        )
    document_times(x, name)
