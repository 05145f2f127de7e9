"""validation_sheet()."""

from functools import partial
from typing import Any, cast

import numpy as np
import pandas as pd
import pyarrow as pa

from polisemi._corpus.object import Corpus
from polisemi.compute.arrays import Floats, Positions
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import arg, if_possible, worded
from polisemi.interface.types import Groups
from polisemi.methods.findings.chances import prior_chances
from polisemi.methods.findings.codes import NONE, topic_names
from polisemi.methods.findings.keys import Key, fingerprint, reading_order, text_mark
from polisemi.methods.findings.measures import groups_of, weights_of
from polisemi.methods.unit_positions import CONTEXT, HasPositions, has_positions, unit_positions
from polisemi.methods.unit_table import HasTopics, UnitTopics, texts_of, unit_topics
from polisemi.rng.rstream import Seed, open_stream
from polisemi.stats.sampled import draw
from polisemi.text import strings

SCALE = ["-2", "-1", "0", "1", "2"]

_EVEN = 0.2  # the part of the sample that is spread evenly, in case the model is sure and wrong
_RAREST = 0.002  # rarer topics get no further attention


@public
def validation_sheet(
    x: HasTopics | HasPositions,
    n: int = 400,
    *,
    by: Groups | None = None,
    texts: Corpus | None = None,
    seed: Seed = None,
) -> pd.DataFrame:
    """Return a sample of units for a person to code, which shows nothing of the model's results.

    The columns are number, doc_id, segment, before, text, after, code and key. Fill `code` with a
    topic or "none", from the top: any first part is a valid sample. Then pass the sheet to
    `evaluate_topics()`, `topic_shares()` or `topic_effects()`. `write_sheet()` saves it for Excel.

    Units of which the model is unsure are drawn more often. Each row's `key` holds its unit and
    its probability, so the sheet also serves for any later model of the same units.

    For positions, `code` is a number from -2 to 2, or "none" if the unit takes no position, and the
    sheet goes to `group_positions()` or `evaluate_positions()`. Each document gets an equal part.

    Args:
        x: A classification, a categorical or scaling model, the result of `scale_texts()`, or a
            table of units.
        n: How many units to draw, or all if there are fewer.
        by: For positions, groups that each get an equal part, as in `group_positions()`.
        texts: The corpus that a model came from, if `x` has no texts.
        seed: A number or an `RStream`, to draw the same sheet again.

    >>> units = pd.DataFrame({"doc_id": "a", "text": ["Tax.", "Hi."], "topic": ["economy", None]})
    >>> ps.validation_sheet(units, seed=1).sort_values("segment")[["text", "after", "code"]].values
    array([['Tax.', 'Hi.', nan],
           ['Hi.', '', nan]], dtype=object)
    """
    if is_scale := has_positions(x):
        units, choices = unit_positions(x).units, SCALE
        draw_from = partial(draw_evenly, groups_of(units, by, ())[0])
    else:
        check.unused("with topics, which are drawn by the model's doubt", by=by is not None)
        units, draw_from = unit_topics(cast("HasTopics", x)), partial(draw_units)
        choices = topic_names(units)
    documents, own = units.documents, units.texts
    if texts is not None:
        own = texts_of(documents, texts)
    if own is None:
        fix = if_possible(t": pass the corpus that it came from as {arg('texts', ...)}")
        raise ValueError(worded(t"the model has no texts for a coder to read{fix}"))
    n = min(check.integer("n", n, 1), len(documents))
    stream, recorded = open_stream(seed)
    generator = np.random.default_rng(stream.words(4))

    order = reading_order(documents)
    places, probabilities = draw_from(units, order, n, generator)
    codes = documents.id_codes[order]

    def text_at(step: int) -> Any:
        if is_scale and (name := CONTEXT.get(step)) in documents.variables:
            known = documents.variables[name].iloc[order[places]].reset_index(drop=True)
            return known.astype(strings.PANDAS_STRING).fillna("")
        near = (places + step).clip(0, len(order) - 1)
        is_absent = (near != places + step) | (codes[near] != codes[places])
        if is_scale:  # of one topic's units, the next is often far away
            is_absent |= documents.segments[order[near]] != documents.segments[order[places]] + step
        return strings.to_column(own.take(pa.array(order[near], mask=is_absent))).fillna("")

    rows, shown = order[places], text_at(0)
    design = fingerprint(documents, order), int(generator.integers(2**16))
    keys = [
        Key(place, number, n, probability, *design, text_mark(text)).spelt()
        for number, (place, probability, text) in enumerate(
            zip(places, probabilities, shown, strict=True), start=1
        )
    ]
    sheet = pd.DataFrame(
        {
            "number": np.arange(1, n + 1),
            "doc_id": strings.to_column(documents.id_levels.take(codes[places])),
            "segment": documents.segments[rows],
            "before": text_at(-1),
            "text": shown,
            "after": text_at(1),
            "code": pd.Series(np.nan, range(n), dtype=object),
            "key": keys,
        }
    )
    sheet.attrs = {"codes": list(dict.fromkeys([*choices, NONE])), "seed": recorded}
    return sheet


def draw_units(
    units: UnitTopics, order: Positions, n: int, generator: np.random.Generator
) -> tuple[Positions, Floats]:
    """Return `n` places in the reading `order`, shuffled, and their probabilities."""
    codes, labels = units.documents.id_codes[order], units.topic.cat.codes.to_numpy()[order]
    nth = np.cumsum(np.diff(codes, prepend=codes[0]) != 0)
    shuffled = generator.permutation(nth[-1] + 1)[nth] + generator.random(len(order))
    # Draws are evenly spaced along this line, so each label and each document gets its due.
    line = np.argsort((labels + 1.0) * (nth[-1] + 1) + shuffled)
    drawn, probabilities = draw(_doubt(prior_chances(units))[order[line]], n, generator)
    return line[drawn], probabilities


def draw_evenly(
    groups: Positions, units: UnitTopics, order: Positions, n: int, generator: np.random.Generator
) -> tuple[Positions, Floats]:
    """Draw as `draw_units()` does, but equally from each group, and from each document in it."""
    weights, documents = weights_of(units, "document"), units.documents
    sizes = weights / np.bincount(groups, weights)[groups]
    shuffled = generator.permutation(len(documents.id_levels))[documents.id_codes]
    keys = np.stack([units.topic.cat.codes, shuffled, groups])[:, order]
    line = np.lexsort([generator.random(len(order)), *keys])
    drawn, probabilities = draw(sizes[order[line]], n, generator)
    return line[drawn], probabilities


def _doubt(chances: Floats) -> Floats:
    """Return the sizes that make the topics' variances, each relative to its own, least in sum."""
    topics = chances[:, :-1]
    shares = topics.mean(axis=0)
    doubt = np.sqrt((topics * (1 - topics)) @ (1 / (shares * (1 - shares) + _RAREST)))
    return np.asarray(_EVEN + (1 - _EVEN) * doubt / (doubt.mean() or 1))
