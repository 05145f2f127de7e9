"""Plots, each made and drawn to a file, and reports. R needs quanteda.textplots."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import polisemi as ps
from benchmarks.calls import Call, alone

_SOME_INPUTS = ("short", "un", "un10")
_R_PNG = '{{png(file.path(folder, "plot.png"), 7, 6, "in", res = 200); {}; dev.off(); NULL}}'


def made_up_runs(count: int = 200) -> pd.DataFrame:
    """Return a table with the columns of the experiments, whose size the corpus does not set."""
    figures = ["coverage", "f1", "afe_change", "f1_change", "raw", "smoothed"]
    figures += ["perplexity", "coherence", "exclusivity"]
    table = pd.DataFrame(np.random.default_rng(1).random((count, len(figures))), columns=figures)
    rows = table.index
    names = {name: name + rows.astype(str) for name in ("topic", "seed", "document")}
    return table.assign(size=rows % 7 + 1, k=rows + 2, m=3, **names)


def commonest_features(x: Any, n: int) -> Any:
    return ps.dfm_match(x, ps.topfeatures(x, n).index.tolist())


def folder_after_first_plot(folder: Path) -> Path:
    """Load the plotting libraries, as R's side does. The commands count that time."""
    ps.save_plot(ps.textplot_frequency(ps.dfm(ps.tokens("word"))), folder / "plot.png")
    return folder


OBJECTS = {
    "plot_folder": "folder_after_first_plot(folder)",
    "plot_result": "classify(few, seeds, language=lang)",
    "plot_rows": "plot_result.topics",
    "plot_x": "commonest_features(dfm(few_long), 2000)",
    "plot_lda": "textmodel_lda(plot_x, 10, max_iter=100, seed=1)",
    "plot_dtm": "textmodel_dtm(plot_x, 3, time='year', max_iter=2, seed=1)",
    "plot_keyness": "textstat_keyness(x, recent)",
    "plot_hits": "kwic(few_long[:20], word)",
    "plot_links": "fcm(commonest_features(dfm_some, 40))",
    "plot_wordmap": "textmodel_wordmap(dfm_some, dfm(tokens_lookup(some, seeds)))",
    "plot_spectrum": "spectrum(plot_result)",
    "plot_lattice": "lattice_prune(concept_lattice(formal_context(few, top=10)), 30)",
    "plot_labels": "label_topics(plot_lda, codebook(seeds))",
    "plot_evaluation": "evaluate_topics(plot_rows.topic, plot_rows.topic.shift(), seed=1)",
    "plot_runs": "made_up_runs()",
    "plot_bars": "textplot_terms(plot_lda)",
}


def _beside_r(code: str) -> Call:
    """Both sides draw a PNG of the same resolution, and of about the same size."""
    first = _R_PNG.format('print(textplot_xray(kwic(tokens("word"), "word")))')
    drawn = _R_PNG.format(code if "wordcloud" in code else f"print({code})")
    return Call(
        f"save_plot({code}, plot_folder / 'plot.png')",
        r=f"library(quanteda.textplots); {first}; {drawn}",
        label=f"{code} as PNG",
        agrees=False,
    )


def _as_svg(lines: str, **options: Any) -> list[Call]:
    return [
        Call(
            f"save_plot({code}, plot_folder / 'plot.svg')", label=code.partition("(")[0], **options
        )
        for code in map(str.strip, lines.strip().splitlines())
    ]


CALLS = [
    *(
        Call(
            f"save_plot(plot_bars, plot_folder / 'plot.{kind}')",
            label=f"save_plot as {kind.upper()}",
            inputs=("short",),
        )
        for kind in ("svg", "png", "pdf", "html")
    ),
    _beside_r("textplot_keyness(plot_keyness, min_count=1)"),
    _beside_r("textplot_wordcloud(x, min_count=1)"),
    _beside_r("textplot_xray(plot_hits)"),
    _beside_r("textplot_network(plot_links)"),
    *_as_svg("textplot_frequency(x)"),
    *_as_svg(
        """
        textplot_prevalence(plot_result, time='year')
        textplot_speech(plot_result.model, plot_rows.doc_id.iloc[0])
        textplot_mosaic(plot_rows, 'country', select=plot_rows.country.unique()[:10])
        textplot_terms(plot_wordmap)
        textplot_quality(plot_lda)
        textplot_word_path(plot_dtm, 'topic1')
        textplot_period_terms(plot_dtm, 'topic1')
        textplot_labels(plot_labels)
        textplot_evaluation(plot_evaluation)
        textplot_spectrum(plot_spectrum)
        textplot_spectrum_proximity(plot_spectrum, n=40)
        textplot_spectrum_trend(plot_spectrum)
        textplot_lattice(plot_lattice)
        """,
        inputs=_SOME_INPUTS,
    ),
    *_as_svg(
        """
        textplot_coverage(plot_runs)
        textplot_afe(plot_runs)
        textplot_smoothing(plot_runs[:30])
        textplot_choose_k(plot_runs[:8])
        """,
        inputs=("short",),
    ),
    Call("report_classification(plot_result)"),
    *alone(
        """
        report_seeds(review_seeds(few, seeds, language=lang))
        report_topics(find_topics(few, 5, language=lang, max_iter=100, seed=1))
        report_labels(scheme_labels, scheme_book)
        report_evaluation(plot_evaluation)
        report_spectrum(plot_spectrum)
        report_lattice(plot_lattice)
        """,
        inputs=("short",),
    ),
]
