"""report_topics()."""

from dataclasses import replace
from typing import Any

import pandas as pd

import polisemi as ps
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import plural
from polisemi.methods.covariates import DRAWN
from polisemi.methods.find_topics import FoundTopics
from polisemi.methods.findings.effects import Effects
from polisemi.methods.unit_table import UnitTopics, unit_topics
from polisemi.models.periods import spelt
from polisemi.models.quality import frex_terms
from polisemi.plots import docvars, palette, report
from polisemi.plots.bars import MOST_PANELS
from polisemi.plots.dtm import textplot_period_terms, textplot_word_path
from polisemi.plots.quality import textplot_choose_k, textplot_quality
from polisemi.plots.report import guesses, passages
from polisemi.plots.report.layout import Part, Section
from polisemi.plots.report.splits import Splits, largest
from polisemi.plots.shares import INTERVALS, ONE_DOCUMENT, UNCORRECTED, Shares, with_words

_LDA = (
    "Blei, D. M., Ng, A. Y. and Jordan, M. I. (2003). Latent Dirichlet allocation. Journal of "
    "Machine Learning Research, 3, 993–1022."
)
_DTM = (
    "Blei, D. M. and Lafferty, J. D. (2006). Dynamic topic models. Proceedings of the 23rd "
    "International Conference on Machine Learning, 113–120."
)
_STM = (
    "Roberts, M. E., Stewart, B. M. and Tingley, D. (2019). stm: An R package for structural topic "
    "models. Journal of Statistical Software, 91(2), 1–40. doi:10.18637/jss.v091.i02"
)
# The title and the reference of each model.
_MODELS = {
    "textmodel_lda": ("Topics", _LDA),
    "textmodel_dtm": ("Dynamic topics", _DTM),
    "stm": ("Structural topics", _STM),
}
_MOST_FOLLOWED = 25  # topics whose changes are drawn
_REPEATED = (
    "If a speaker or a country has many texts, the intervals may be too narrow: polisemi shares "
    "with --formula and --cluster allows for that."
)
_MOST_COEFFICIENTS = 1000
_OPEN = 3  # topics whose examples show before a click
_SOUGHT = 30  # words of a topic that mark the part of a long text to quote


@public
def report_topics(x: FoundTopics) -> report.Report:
    """Return the page of `polisemi topics`: topics, examples, trends, and how values of k compare.

    Args:
        x: The result of `find_topics()`.

    >>> texts = ps.corpus(["Tax the banks, tax the rich.", "The army won the war."] * 10)
    >>> ps.report_topics(ps.find_topics(texts, 2, seed=1)).save(folder / "report.html")
    """
    model = check.instance("x", x, FoundTopics, "call find_topics() first").model
    overview, choices, settings = x.overview, x.choose_k, x.settings
    periods, (title, cited) = model.periods, _MODELS[settings["model"]]
    facts = {"topics": model.k, settings["unit"]: len(model.data), "words": model.phi.shape[1]}
    units, topics = unit_topics(model), overview["topic"].astype(str).tolist()
    shares = Shares.of(model)
    shown = largest(pd.Series(shares.share[0], topics))
    colors, unit = palette.colors(topics), settings["unit"]
    titles = dict(
        zip(with_words(model, list(shown)), [colors[name] for name in shown], strict=True)
    )
    meaning = f"Each topic's mean share of the {unit}"
    splits = Splits(model, unit, shown, model.k, titles, meaning)
    bounds = ONE_DOCUMENT if shares.lacks_interval else f"Small figures are {INTERVALS}"
    headings = ["Topic", "Share", "Coherence", "Exclusivity", "Likeliest words", "FREX words"]
    return report.page(
        title,
        report.facts(facts | ({} if periods is None else {"periods": len(periods)})),
        _unfinished(settings) if settings["model"] == "stm" else None,
        report.section(
            "Topics",
            f"{meaning}, and its words. FREX words are both frequent in a topic and rare in the "
            "others.",
            report.table(
                overview.assign(share=shares.share[0]),
                percent=["share"],
                bars=["share"],
                intervals={"share": (shares.low[0], shares.high[0])},
                headings=headings,
                max_rows=model.k,
            ),
            report.note(f"{UNCORRECTED}. {bounds}."),
            report.chart(textplot_quality(model), "The clearest topics are at the top right.")
            if model.k <= MOST_PANELS
            else None,
        ),
        _examples(x, splits),
        _over_time(units, splits) if x.effects is None else _effects(x.effects, splits),
        None if periods is None else _changes(model),
        None if choices is None else _choices(choices),
        report.methods(
            _paragraph(x),
            settings=settings,
            citations=[report.citations.QUANTEDA, cited],
        ),
    )


def _examples(x: FoundTopics, splits: Splits) -> Section:
    words = frex_terms(x.model, _SOUGHT)
    folded = [
        report.details(
            passages.topic_label(title, splits.colors),
            passages.typical(x.texts, x.topics[topic].to_numpy(), words[topic].dropna().tolist()),
            opened=place < _OPEN,
        )
        for place, (topic, title) in enumerate(zip(splits.shown, splits.colors, strict=True))
    ]
    about = "From the texts that have most of each topic, and so show it at its clearest."
    return report.section("Examples", about, splits.cut(), *folded)


def _over_time(units: UnitTopics, splits: Splits) -> Section | None:
    model: Any = units.model
    if model.periods is not None:
        return splits.over_time(docvars.own_periods(model.time, model.time_field))
    time = guesses.likely_time(variables := units.documents.variables)
    return None if time is None else splits.over_time(docvars.periods(variables, time))


def _unfinished(settings: dict[str, Any]) -> Part | None:
    if settings["fit"]["converged"]:
        return None
    steps = plural(settings["max_iter"], "iteration")
    return report.notice(f"The fit had not converged after {steps}: fit it again with more.")


def _effects(x: Effects, splits: Splits) -> Section:
    titles = dict(zip(splits.shown, splits.colors, strict=True))
    rows = x.predicted[x.predicted["topic"].isin(titles)]
    named = replace(x, predicted=rows.assign(topic=rows["topic"].astype(str).map(titles)))
    table = x.coefficients[["topic", "term", "estimate", "low", "high"]]
    points = table.assign(**{name: (table[name] * 100).round(2) for name in table.columns[2:]})
    headings = ["Topic", "Term", "Percentage points", "Low", "High"]
    return report.section(
        "Covariates",
        f"A topic's predicted share if all {splits.units} had one value of a covariate, and their "
        f"own of the others. {_assumed(x)} The differences are associations, and need not be "
        "causes.",
        report.note(_REPEATED) if x.basis == DRAWN else None,
        splits.cut(),
        *(report.chart(ps.textplot_effects(named, name)) for name in rows["variable"].unique()),
        report.details(
            "Coefficients",
            report.note(
                "A category's is its difference from the first. A spline's mean little alone."
            ),
            report.table(points, headings=headings, max_rows=_MOST_COEFFICIENTS),
        ),
    )


def _assumed(x: Effects) -> str:
    level = f"The {x.level * 100:g}% intervals"
    if x.basis == DRAWN:
        return f"{level} allow for uncertain shares, and take the texts as independent."
    return f"{level} are clustered by document, and take the fitted shares as known."


def _changes(model: Any) -> Section:
    topics = model.phi.index.tolist()
    folded = [
        report.details(
            f"{topic}: {', '.join(model.phi.loc[topic].nlargest(5).index)}",
            report.chart(textplot_period_terms(model, topic)),
            report.chart(textplot_word_path(model, topic), "The words that drift most."),
            opened=topic == topics[0],
        )
        for topic in topics[:_MOST_FOLLOWED]
    ]
    cut = report.note(f"These are the {_MOST_FOLLOWED} largest topics.")
    return report.section("Changing words", *folded, cut if model.k > _MOST_FOLLOWED else None)


def _choices(table: pd.DataFrame) -> Section:
    return report.section(
        "Number of topics",
        "The measures seldom agree, so read the topics of a few good values before you choose. "
        "Perplexity is measured on a tenth of the tokens, which these fits did not see.",
        report.chart(textplot_choose_k(table)),
        report.chart(textplot_quality(table)),
        report.table(table),
    )


def _paragraph(x: FoundTopics) -> str:
    model, settings = x.model, x.settings
    text = report.cleaning(settings)
    if common := settings.get("common_words"):
        text += (
            f" We also removed {plural(len(common), 'frequent word')} spread evenly through the "
            "texts, as listed in the settings."
        )
    if (share := settings["max_docfreq"]) is not None and share < 1:
        text += f" We removed words that occur in over {share * 100:g}% of the {settings['unit']}."
    fitted = f"with {plural(model.k, 'topic')} to {x.fitted_to}"
    if settings["model"] == "stm":
        text += (
            f" We fitted a structural topic model (Roberts, Stewart and Tingley 2019) {fitted}, by "
            f"{plural(settings['fit']['iterations'], 'iteration')} of variational EM from a "
            "spectral start."
        )
        if x.effects is None:
            return text
        how = "each of 25 draws of the shares" if x.effects.basis == DRAWN else "the shares"
        return (
            f"{text} Topic prevalence depended on {x.effects.formula.strip('~ ')}, on which we "
            f"then regressed {how} by least squares. {_assumed(x.effects)}"
        )
    if model.periods is None:
        return (
            f"{text} We fitted latent Dirichlet allocation (Blei et al. 2003) {fitted}, by "
            f"{settings['max_iter']:,} sweeps of collapsed Gibbs sampling."
        )
    names = spelt(model.periods)
    return (
        f"{text} We fitted a dynamic topic model (Blei and Lafferty 2006) {fitted} in "
        f"{len(names):,} periods from {names[0]} to {names[-1]}, by maximum a posteriori EM with "
        f"Kalman smoothing. The chain variance was {settings['fit']['chain_variance']:.2g}."
    )
