"""refit_topics()."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from polisemi._corpus.create import corpus
from polisemi._dfm.create import dfm
from polisemi._tokens.create import tokens
from polisemi.compute.arrays import Positions
from polisemi.interface.calls import public
from polisemi.interface.progress import progress
from polisemi.methods.findings.chances import FOLDS, Features, fitted_chances
from polisemi.methods.findings.codes import Codes, Sheets, read_codes, topic_names
from polisemi.methods.findings.keys import reading_order
from polisemi.methods.unit_table import HasTopics, UnitTopics, laid_out, score_of, unit_topics
from polisemi.text import strings

_WINDOW, _DECAY = 5, 0.7  # neighbours on each side, and how their weight falls with each step
_OWN, _CONTEXT = 2.0, 3.0  # how far a unit's words, and its neighbours', may move its log odds


@public
def refit_topics(x: HasTopics, coded: Sheets) -> pd.DataFrame:
    """Return a table of units whose topics and probabilities have learnt from coded units.

    A logistic regression adds the words of each unit and its neighbours to the model's own scores.
    It is cross-fitted, so that no unit's topic has seen its own code. The same sheet can therefore
    evaluate the result and correct its shares, and the intervals stay honest.

    Args:
        x: A classification, a categorical model, or a table of units with their texts.
        coded: The sheet from `validation_sheet()`, or a list of the coders' copies.

    >>> texts = ["Taxes rose.", "Thank you."] * 50
    >>> units = pd.DataFrame({"doc_id": range(100), "text": texts, "topic": ["tax", "tax"] * 50})
    >>> sheet = ps.validation_sheet(units, 40, seed=1)
    >>> sheet["code"] = sheet.text.map({"Taxes rose.": "tax", "Thank you.": "none"})
    >>> ps.refit_topics(units, sheet).topic[:2].tolist()
    ['tax', nan]
    """
    units = unit_topics(x)
    codes = read_codes(units, coded)
    better = refitted(units, codes, word_features(units))
    scores = pd.DataFrame(better.scores)
    own = {} if units.texts is None else {"text": strings.to_column(units.texts)}
    own |= {"topic": better.topic, "score": score_of(better.topic, scores)}
    own |= {str(name): column for name, column in scores.items() if name not in own}
    return laid_out(units.documents, own)


def refitted(units: UnitTopics, codes: Codes, features: Features) -> UnitTopics:
    """Return the units with the chances that codes give them, and their likeliest topics."""
    with progress("Refitting", FOLDS) as advance:
        chances, topics = fitted_chances(units, codes, features, advance), topic_names(units)
    best = chances.argmax(axis=1)
    best[best == len(topics)] = -1
    topic = pd.Series(pd.Categorical.from_codes(best, pd.Index(topics)))
    scores = pd.DataFrame(chances[:, :-1], columns=topics)
    return replace(units, topic=topic, scores=scores, scale="probabilities")


def word_features(units: UnitTopics) -> Features:
    """Return a function that gives the words of some units, beside those around them."""
    words, near = unit_words(units), _neighbours(units)

    def features(rows: Positions) -> Any:
        parts = _OWN * words[rows], _CONTEXT * _of_length_one(near[rows] @ words)
        return sparse.hstack(parts, format="csr")

    return features


def unit_words(units: UnitTopics) -> Any:
    """Return which words each unit has, weighted by their rarity."""
    if units.texts is not None:
        counts = dfm(tokens(corpus(units.texts), remove_punct=True))
    elif units.model is not None:
        counts = units.model.counts()
    else:
        raise ValueError('refitting learns from words, so the table needs a column "text"')
    present = sparse.csr_array(counts.matrix > 0, dtype=np.float64)
    rarity = np.log(present.shape[0] / present.sum(axis=0).clip(1))
    return _of_length_one(present @ sparse.diags_array(rarity))


def _neighbours(units: UnitTopics) -> Any:
    """Return the weight that each unit (rows) gives to those around it in its document."""
    order = reading_order(units.documents)
    codes, near = units.documents.id_codes[order], sparse.csr_array((len(order), len(order)))
    for step in range(1, _WINDOW + 1):
        first = np.flatnonzero(codes[step:] == codes[:-step])
        pairs = order[first], order[first + step]
        near = near + sparse.csr_array((np.full(len(first), _DECAY**step), pairs), near.shape)
    return near + near.T + sparse.eye_array(len(order))


def _of_length_one(rows: Any) -> Any:
    lengths = np.sqrt(rows.multiply(rows).sum(axis=1))
    return sparse.csr_array(sparse.diags_array(1 / lengths.clip(1e-9)) @ rows)
