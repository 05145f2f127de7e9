"""The report and the tables of `polisemi evaluate`."""

import math

import pandas as pd

from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import plural
from polisemi.io.tables.read import unused_name
from polisemi.plots import report
from polisemi.stats.evaluation import Evaluation

_MOST_CONFUSED = 30  # topics in the confusion matrix of the page


def tables_of(x: Evaluation) -> list[pd.DataFrame | None]:
    """Return the overall figures, those by topic the confusion matrix and any agreement."""
    return [
        x.overall.reset_index(names="measure"),
        x.topics.reset_index(names="topic"),
        _with_names(x.confusion),
        None if x.agreement is None else x.agreement.reset_index(names="topic"),
    ]


@public
def report_evaluation(x: Evaluation, *, settings: report.Settings | None = None) -> report.Report:
    """Return the page of `polisemi evaluate`: how well predicted topics agree with coded labels.

    Args:
        x: The result of `evaluate_topics()`.
        settings: Choices to list under "Methods".

    >>> result = ps.evaluate_topics(["war", "tax", "tax", None], ["war", "war", "tax", "tax"])
    >>> ps.report_evaluation(result).save(folder / "evaluation.html")
    """
    from polisemi.plots.evaluation import textplot_evaluation  # only now, as Altair is slow to load

    check.instance("x", x, Evaluation, "call evaluate_topics() first")
    rows, unanswered = x.codes or x.confusion.to_numpy().sum(), x.confusion.iloc[:, -1].sum()
    overall = {
        str(name).replace("f1", "F1"): _spelt(*row.iloc[:3]) for name, row in x.overall.iterrows()
    }
    measures = pd.DataFrame(
        {"measure": [n.replace("_", " ") for n in overall], "estimate": overall.values()}
    )
    scores = {"precision": "precision", "recall": "recall", "f1": "F1"}
    counts = [name for name in ("codes", "coded", "predicted") if name in x.topics]
    by_topic = x.topics[[*counts, *scores]].rename(columns=scores | {"codes": "in the sheet"})
    by_topic = by_topic.reset_index(names="topic")
    ends = {scores[name]: (x.topics[f"{name}_low"], x.topics[f"{name}_high"]) for name in scores}
    baseline = ""
    if "keywords" in x.overall:
        measures["keyword matching"] = list(map(_spelt, x.overall["keywords"]))
        by_topic["predicted by keywords"] = x.topics["keywords_predicted"].to_numpy()
        by_topic["F1 of keywords"] = x.topics["keywords_f1"].to_numpy()
        f1 = x.overall["keywords"]["macro_f1"]
        baseline = f" Plain keyword matching had a macro-averaged F1 of {f1:.3f}."
    common = x.topics.index.isin(x.topics.coded.nlargest(_MOST_CONFUSED).index)
    confusion = _with_names(x.confusion.loc[[*common, True][: len(x.confusion)], [*common, True]])
    count = f"{settings['resamples']:,} " if settings and "resamples" in settings else ""
    intervals = (
        f" Intervals are {x.level * 100:g}% percentile intervals from {count}resamples of the "
        "documents."
        if x.overall.low.notna().any()
        else ""
    )
    if x.codes:
        intervals = (
            " The units were drawn with known probabilities, and are weighted to stand for all, as "
            f"are the counts. The {x.level * 100:g}% intervals are for the figures that coding "
            "every unit would give."
        )
    coders, agreed = None, ""
    if x.agreement is not None:
        kappas = [_spelt(*row) for row in x.agreement[["kappa", "low", "high"]].to_numpy()]
        shown = x.agreement[["codes", "agreement"]].assign(kappa=kappas).reset_index(names="topic")
        agreed = (
            f" On {plural(shown['codes'].iloc[-1], 'unit')} with several coders, Fleiss' kappa was "
            f"{kappas[-1]}."
        )
        coders = report.section(
            "Coders",
            "How often two coders agree, on each topic against the rest and on all. Kappa is 0 by "
            "chance alone. Coders who disagree share a unit, unless it has a final code.",
            report.table(shown, percent=["agreement"]),
        )
    return report.page(
        "Evaluation",
        report.facts(
            {
                "coded rows": rows,
                "documents": x.documents,
                "accuracy": f"{x.overall.estimate['accuracy']:.1%}",
                "of all given no topic" if x.codes else "given no topic": unanswered,
            }
        ),
        report.section(
            "Overall",
            "Every coded row counts, also one that has none of the topics. Micro figures weigh "
            f"every row alike, and macro figures every coded topic.{intervals}",
            report.table(measures),
        ),
        report.section(
            "Topics", report.chart(textplot_evaluation(x)), report.table(by_topic, intervals=ends)
        ),
        report.section(
            "Confusion matrix",
            "Rows are coded topics, and columns predicted ones.",
            None if common.all() else report.note(f"These {common.sum()} are coded most often."),
            report.table(confusion, shades=confusion.columns[1:-1].tolist()),
        ),
        coders,
        report.methods(
            f"We compared the predicted topics with the coded labels of {plural(rows, 'unit')} in "
            f"{plural(x.documents, 'document')}, including those that had none of the topics. "
            f"Accuracy was {overall['accuracy']}, micro-averaged F1 {overall['micro_F1']} and "
            f"macro-averaged F1 {overall['macro_F1']}.{intervals}{baseline}{agreed}",
            settings=settings,
        ),
    )


def _with_names(confusion: pd.DataFrame) -> pd.DataFrame:
    return confusion.reset_index(names=unused_name("coded", confusion.columns.tolist()))


def _spelt(estimate: float, low: float = math.nan, high: float = math.nan) -> str:
    if pd.isna(estimate):
        return ""
    return f"{estimate:.3f}" + ("" if pd.isna(low) else f" ({low:.3f} to {high:.3f})")
