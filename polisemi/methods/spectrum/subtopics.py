"""subtopics(), the second stage of topic modelling."""

from collections.abc import Sequence
from typing import Unpack

from polisemi._dfm.object import Dfm, check_dfm
from polisemi._dfm.trim import dfm_trim
from polisemi.interface import check
from polisemi.interface.calls import forwards_to, public
from polisemi.interface.messages import listing
from polisemi.models.categorical import check_categorical, selected
from polisemi.models.lda.fit import PriorOptions, textmodel_lda
from polisemi.models.lda.model import LdaModel
from polisemi.models.lda.seeded import textmodel_seededlda
from polisemi.patterns.dictionary import Dictionary
from polisemi.stats.confusion import Labelling


class SubtopicOptions(PriorOptions, total=False):
    """The options of `textmodel_lda()` that `subtopics()` takes."""

    gamma: float
    adjust_alpha: float


@public
@forwards_to(textmodel_lda, "model", "update_model")
def subtopics(
    x: Labelling,
    topic: str | list[str],
    k: int | None = None,
    *,
    dictionary: Dictionary | None = None,
    residual: int = 0,
    weight: float | Sequence[float] = 0.01,
    newdata: Dfm | None = None,
    min_termfreq: int = 1,
    **options: Unpack[SubtopicOptions],
) -> LdaModel:
    """Return an LDA model of only the documents that have one topic, with their docvars.

    This is the second stage in the viewpoint study of Miller, Zhitomirsky-Geffet and Mitrani.
    `spectrum()` takes the result.

    Args:
        x: The first stage: a fitted model, or the result of `classify()`.
        topic: The topic to zoom into, or several to take together.
        k: The number of subtopics without seeds. By default 10.
        dictionary: Seed words for each subtopic, in place of `k`.
        residual: With `dictionary`, the number of further subtopics without seeds.
        weight: With `dictionary`, the weight of the seeds, as in `textmodel_seededlda()`.
        newdata: A dfm to label with `x` and zoom into, as `predict()` does.
        min_termfreq: Drop words that are rarer than this within the topic.
        **options: Those of `textmodel_lda()`, such as `alpha`, `max_iter` and `seed`.

    >>> x = ps.dfm(ps.tokens(["tax cut", "tax rise", "war army"])).assign(party=["R", "L", "R"])
    >>> seeds = ps.dictionary({"economy": "tax", "defense": "war"})
    >>> first = ps.textmodel_seededlda(x, seeds, seed=1)
    >>> ps.docvars(ps.subtopics(first, "economy", 2, seed=1).data, "party").to_dict()
    {'text1': 'R', 'text2': 'L'}
    """
    if dictionary is not None and k is not None:
        raise ValueError("give k or dictionary, not both: residual adds subtopics without seeds")
    if dictionary is None and residual:
        raise ValueError("residual needs a dictionary: without seeds, give k")
    check.unused(
        "without a dictionary", weight=dictionary is None and check.vector(weight) != [0.01]
    )
    check.integer("min_termfreq", min_termfreq, 1)
    model = check_categorical(x)
    counts = model.counts() if newdata is None else check_dfm(newdata, "newdata")
    labels = (model if newdata is None else model.applied(counts)).unit_labels()
    if not (names := check.texts("topic", topic)):
        raise ValueError("topic must name at least one topic")
    inside = labels.cat.codes.isin(selected(labels.cat.categories, names)).to_numpy()
    if not inside.any():
        raise ValueError(f"no document has the topic {listing(names)}: zoom into another")

    counts = dfm_trim(counts[inside], min_termfreq=min_termfreq)
    if dictionary is None:
        return textmodel_lda(counts, 10 if k is None else k, **options)
    return textmodel_seededlda(counts, dictionary, residual=residual, weight=weight, **options)
