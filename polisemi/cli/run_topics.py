"""The work of `polisemi topics`: read, clean, fit, write and sum up."""

from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from polisemi._corpus.object import Corpus
from polisemi._dfm.create import dfm
from polisemi._dfm.object import Dfm
from polisemi._dfm.select import dfm_remove
from polisemi._dfm.trim import dfm_trim
from polisemi._tokens.case import tokens_tolower
from polisemi._tokens.wordstem import tokens_wordstem
from polisemi.cli.inputs import Reading
from polisemi.cli.outputs import Output
from polisemi.data.stopwords import language_code
from polisemi.display import printing
from polisemi.interface.messages import listing, plural, suggestion
from polisemi.methods.passages import corpus_passages
from polisemi.methods.prepare import prepare
from polisemi.methods.prevalence import prevalence
from polisemi.methods.themes import are_long, common_words, for_documents
from polisemi.methods.unit_table import unit_table
from polisemi.models.categorical import terms
from polisemi.models.choose_k import choose_k
from polisemi.models.dtm.fit import textmodel_dtm
from polisemi.models.dtm.model import DtmModel
from polisemi.models.dtm.paths import period_terms
from polisemi.models.lda.fit import textmodel_lda
from polisemi.models.lda.measures import sizes
from polisemi.models.periods import document_times
from polisemi.models.quality import exclusivity, frex_terms, semantic_coherence
from polisemi.models.topic_model import TopicModel, ranked_terms
from polisemi.plots.report.topics import fitted_units, report_topics

_TABLES = ("topics", "terms", "overview", "period_terms", "prevalence", "choose_k")
_TERMS = 50  # for each topic in terms.csv
_TOPICS_SHOWN = 25


@dataclass(frozen=True)
class Cleaning:
    """The options that turn texts into a dfm."""

    unit: str | None
    language: str | None
    min_termfreq: int | None
    stem: bool
    max_docfreq: float | None

    def apply(self, texts: Corpus, *, may_cut: bool) -> tuple[Corpus, Dfm, dict[str, Any]]:
        """Return the units, their dfm, and the choices made. With no unit, long texts are cut."""
        in_passages = may_cut and self.unit is None and are_long(texts)
        prepared = prepare(
            corpus_passages(texts) if in_passages else texts,
            unit="rows" if in_passages else self.unit or "documents",
            language=self.language,
            min_termfreq=self.min_termfreq,
        )
        toks, x, settings = prepared.tokens, prepared.dfm, asdict(self) | prepared.settings
        if self.stem:
            lower = tokens_tolower(toks)  # or "Education" gets a stem of its own
            toks = tokens_wordstem(lower, language_code(settings["language"]))
            x = dfm_trim(dfm(toks), min_termfreq=settings["min_termfreq"])
        if self.max_docfreq is None:
            settings["common_words"] = common_words(toks)
            x = dfm_remove(x, settings["common_words"], valuetype="fixed")
        elif self.max_docfreq < 1:
            x = dfm_trim(x, max_docfreq=self.max_docfreq, docfreq_type="prop")
        if in_passages:
            x, settings["unit"] = for_documents(x), "passages"
        return prepared.units, x, settings


def run(
    source: Path,
    out: Path,
    suffix: str,
    reading: Reading,
    cleaning: Cleaning,
    *,
    k: int,
    compare: list[int],
    options: dict[str, Any],
) -> None:
    """Fit topics to `source` with these `options` of the model, and write the results to `out`."""
    names = [*(f"{name}.{suffix}" for name in _TABLES), "report.html", "model.rds", "settings.json"]
    output = Output(out, "topics", names, [source, reading.docvars])
    texts = reading.corpus(source, cleaning.unit)
    if "time" in options:
        _check_times(texts, options["time"])
    units, x, cleaned = cleaning.apply(
        texts, may_cut="time" not in options and cleaning.max_docfreq is None
    )
    fit: Any = textmodel_dtm if "time" in options else textmodel_lda
    model = fit(x, k, **options)
    options = options | {"seed": model.seed, "max_iter": model.max_iter}
    settings = reading.settings(source) | cleaned | {"model": fit.__name__, "k": k} | options

    overview = _overview(model)
    tables = {
        "topics": unit_table(
            model, texts=units if cleaning.unit in ("sentences", "paragraphs") else None
        ),
        "terms": ranked_terms(model.phi, _TERMS),
        "overview": overview,
    }
    if isinstance(model, DtmModel):
        tables["period_terms"] = period_terms(model)
        tables["prevalence"] = prevalence(model).reset_index()
        settings["fit"] = {
            "chain_variance": model.chain_variance,
            "iterations": model.last_iter,
            "converged": model.converged,
        }
    if compare:
        tables["choose_k"], settings["compare"] = choose_k(x, compare, **options), compare
    page = partial(report_topics, model, overview, tables.get("choose_k"), settings)
    files: dict[str, Any] = {f"{name}.{suffix}": table for name, table in tables.items()}
    files |= {
        "report.html": lambda path: page().save(path),
        "model.rds": model,
        "settings.json": settings,
    }
    shown = [_summary(model, overview, settings)]
    shown += [tables["choose_k"].round(3).to_string(index=False)] if compare else []
    print(*shown, output.write(files), sep="\n\n")


def _check_times(texts: Corpus, name: str) -> None:
    """Find fault with the times before the texts are cleaned."""
    if name not in (columns := texts.documents.variables.columns):
        raise ValueError(f"--time {name} names no column: {suggestion(name, columns)}")
    document_times(texts, name)


def _overview(model: TopicModel) -> pd.DataFrame:
    columns = {
        "share": sizes(model),
        "coherence": semantic_coherence(model),
        "exclusivity": exclusivity(model),
        "terms": terms(model).agg(", ".join),
        "frex": frex_terms(model).agg(", ".join),
    }
    return pd.DataFrame(columns).reset_index(names="topic")


def _summary(model: TopicModel, overview: pd.DataFrame, settings: dict[str, Any]) -> str:
    periods = f" over {len(model.periods):,} periods" if isinstance(model, DtmModel) else ""
    lines = [
        f"Fitted {plural(model.k, 'topic')} to {fitted_units(model, settings)}{periods} "
        f"(seed {model.seed}; {plural(model.phi.shape[1], 'word')})."
    ]
    if common := settings.get("common_words"):
        lines.append(
            printing.escaped(
                f"Left out {plural(len(common), 'word')} common to all subjects: "
                f"{listing(common, 5)}."
            )
        )
    lines.append("")
    width, top = len(model.phi.index[-1]), terms(model, 7)
    for topic, share in overview[["topic", "share"]].head(_TOPICS_SHOWN).to_numpy():
        lines.append(
            printing.escaped(f"  {topic:<{width}}  {share:>4.0%}  {', '.join(top[topic])}")
        )
    return "\n".join(lines + [f"  and {model.k - _TOPICS_SHOWN} more"] * (model.k > _TOPICS_SHOWN))
