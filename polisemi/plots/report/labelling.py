"""report_labels()."""

from collections.abc import Mapping

from polisemi.interface.calls import public
from polisemi.interface.messages import listing, plural
from polisemi.methods.labelling.codebook import Codebook, check_codebook
from polisemi.methods.labelling.experts import Agreement
from polisemi.methods.labelling.result import TopicLabels, check_labels
from polisemi.plots import report
from polisemi.plots.labelling import textplot_labels
from polisemi.plots.report.layout import Section

_PAPER = (
    "Herzog, A., John, P. and Mikhaylov, S. J. (2018). Transfer topic labeling with "
    "domain-specific knowledge base: An analysis of UK House of Commons speeches 1935–2014. "
    "arXiv:1806.00793"
)
_MEASURES = {
    "jaccard": "the Jaccard index of the two sets of stems",
    "weighted": "the sum over shared stems of their weights in the topic and in the list",
    "embedding": "a mix of the similarity of their mean word embeddings and their weighted overlap",
}
_REPLACED = "The score is that of the new label, and the runner-up is the automatic one."
_MOST_ROWS = 200


@public
def report_labels(
    labels: TopicLabels,
    book: Codebook,
    agreement: Agreement | None = None,
    *,
    settings: report.Settings | None = None,
) -> report.Report:
    """Return the page of `polisemi label`: the labels, the codebook's lists, and the agreement.

    Args:
        labels: The result of `label_topics()`.
        book: The codebook that they came from.
        agreement: The result of `expert_agreement()`.
        settings: Choices to list under "Methods". By default those of `labels`.

    >>> book = ps.codebook({"Health": "hospitals and doctors", "Defense": "the army at war"})
    >>> labels = ps.label_topics({"a": ["doctor", "hospital"], "b": ["war", "army"]}, book)
    >>> ps.report_labels(labels, book).save(folder / "report.html")
    """
    settings, book = settings or check_labels(labels).settings, check_codebook(book)
    table, names = labels.table, labels.label_names
    weak = table["topic"][table["review"]]
    shown = table.assign(
        runner_up=table["runner_up"].map(names),
        shared=labels.matches["shared"],
        words=[", ".join(words[:10]) for words in labels.words.values()],
    )
    columns = {"topic": "Topic", "name": "Label"}
    columns |= {"score": "Score", "runner_up": "Runner-up", "margin": "Margin", "review": "Review"}
    return report.page(
        "Topic labels",
        report.facts(
            {
                "topics": len(table),
                "to review": len(weak),
                "overridden": len(labels.overrides),
                "labels unused": len(labels.unused),
            }
        ),
        report.section(
            "Labels",
            report.notice(
                f"Read the words of {listing(weak, 24)}, where the match is weak. To change a "
                'label, fill in "override" in the table of labels, and pass it as --overrides.'
            )
            if len(weak)
            else None,
            report.notice(f"These overrides are not in the codebook: {listing(labels.added, 24)}.")
            if labels.added
            else None,
            report.chart(textplot_labels(labels)) if len(table) <= _MOST_ROWS else None,
            report.table(shown[list(columns)], headings=list(columns.values())),
            report.note(f"Overridden: {listing(labels.overrides, 24)}. {_REPLACED}")
            if labels.overrides
            else None,
        ),
        report.section(
            "Words",
            report.table(
                shown[["topic", "words", "shared"]],
                headings=["Topic", "Top words", "Shared with the automatic label"],
            ),
        ),
        _experts(agreement, names) if agreement else None,
        report.section(
            "Codebook",
            f"No topic took {listing([names[label] for label in labels.unused], 40)}."
            if labels.unused
            else "Every label was taken by a topic.",
            report.table(book.overview(), headings=["Label", "Name", "Best stems by tf-idf"]),
        ),
        report.methods(_paragraph(labels, agreement), settings=settings, citations=[_PAPER]),
    )


def _experts(agreement: Agreement, names: Mapping[str, str]) -> Section:
    topics = agreement.topics.assign(label=[names.get(x, x) for x in agreement.topics["label"]])
    topics["experts"] = topics["experts"].map(
        lambda tie: " / ".join(names.get(x, x) for x in tie.split(";")), na_action="ignore"
    )
    headings = ["Topic", "Automatic label", "Experts' label", "Same", "Coders", "First", "Second"]
    return report.section(
        "Experts",
        repr(agreement),
        report.table(topics, percent=["first", "second"], headings=[*headings, "Kappa"]),
        report.details(
            "Kappa of each label",
            report.table(agreement.labels, headings=["Label", "Name", "First choices", "Kappa"]),
        ),
    )


def _paragraph(labels: TopicLabels, agreement: Agreement | None) -> str:
    settings = labels.settings
    stems = f"its best {settings['n_codebook']}" if settings["n_codebook"] else "its"
    text = (
        f"We labelled {plural(len(labels), 'topic')} from a codebook of "
        f"{plural(len(labels.label_names), 'label')} by transfer topic labelling (Herzog et al. "
        f"2018). The text of each label gave a list of {stems} stems by tf-idf. Each topic, "
        f"described by up to {settings['n']} of its words, took the label whose list was closest "
        f"by {_MEASURES[settings['method']]}."
    )
    if labels.overrides:
        text += f" We then set the label of {plural(len(labels.overrides), 'topic')} ourselves."
    if agreement:
        text += (
            f" The automatic label was the first choice in {agreement.first:.0%} of expert answers."
        )
    return text
