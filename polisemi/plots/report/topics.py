"""report_topics()."""

from typing import Any

import pandas as pd

from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import plural
from polisemi.methods.find_topics import FoundTopics
from polisemi.models.periods import spelt
from polisemi.plots import report
from polisemi.plots.bars import MOST_PANELS
from polisemi.plots.dtm import textplot_period_terms, textplot_word_path
from polisemi.plots.prevalence import textplot_prevalence
from polisemi.plots.quality import textplot_choose_k, textplot_quality
from polisemi.plots.report.layout import Section

_LDA = (
    "Blei, D. M., Ng, A. Y. and Jordan, M. I. (2003). Latent Dirichlet allocation. Journal of "
    "Machine Learning Research, 3, 993–1022."
)
_DTM = (
    "Blei, D. M. and Lafferty, J. D. (2006). Dynamic topic models. Proceedings of the 23rd "
    "International Conference on Machine Learning, 113–120."
)
_MOST_FOLLOWED = 25  # topics whose changes are drawn


@public
def report_topics(x: FoundTopics) -> report.Report:
    """Return the page of `polisemi topics`: the topics, their change, and how values of k compare.

    Args:
        x: The result of `find_topics()`.

    >>> texts = ps.corpus(["Tax the banks, tax the rich.", "The army won the war."] * 10)
    >>> ps.report_topics(ps.find_topics(texts, 2, seed=1)).save(folder / "report.html")
    """
    model = check.instance("x", x, FoundTopics, "call find_topics() first").model
    overview, choices, settings = x.overview, x.choose_k, x.settings
    periods = model.periods
    facts = {"topics": model.k, settings["unit"]: len(model.data), "words": model.phi.shape[1]}
    headings = ["Topic", "Share", "Coherence", "Exclusivity", "Likeliest words", "FREX words"]
    return report.page(
        "Topics" if periods is None else "Dynamic topics",
        report.facts(facts | ({} if periods is None else {"periods": len(periods)})),
        report.section(
            "Topics",
            report.table(overview, percent=["share"], headings=headings, max_rows=model.k),
            report.note("FREX words are both frequent in a topic and rare in the others."),
            report.chart(textplot_quality(model), "The clearest topics are at the top right.")
            if model.k <= MOST_PANELS
            else None,
        ),
        *([] if periods is None else _changes(model)),
        None if choices is None else _choices(choices),
        report.methods(
            _paragraph(x),
            settings=settings,
            citations=[report.citations.QUANTEDA, _LDA if periods is None else _DTM],
        ),
    )


def _changes(model: Any) -> list[Section]:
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
    shares = report.chart(textplot_prevalence(model, select=topics[:_MOST_FOLLOWED]))
    is_cut = model.k > _MOST_FOLLOWED
    return [
        report.section("Prevalence", shares, cut if is_cut else None),
        report.section("Changing words", *folded, cut if is_cut else None),
    ]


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
