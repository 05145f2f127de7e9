"""Which units the coded rows of a sheet are, and what chance each had of being coded."""

from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from polisemi.compute.arrays import Floats, Positions
from polisemi.display.labels import label
from polisemi.frames.numbers import to_numbers
from polisemi.interface.messages import listing, plural, warn
from polisemi.methods.findings.keys import Key, fingerprint, reading_order, text_mark
from polisemi.methods.unit_table import UnitTopics

_BLOCK = 10  # a longer gap is taken for the end of one coder's part
_TOO_UNEVEN = 4  # standard errors
_TOO_UNLIKELY = 1e-4


def drawn_rows(units: UnitTopics, sheet: pd.DataFrame) -> pd.DataFrame:
    """Return the fields of each row's key, and the `row` of its unit."""
    read = [Key.read(str(word)) for word in sheet["key"]]
    if damaged := read.count(None):
        raise ValueError(
            f'the column "key" is empty or was changed in {plural(damaged, "coded row")}, first in '
            f"row {sheet.index[read.index(None)] + 1:,}: copy it from the sheet as it was drawn"
        )
    keys = pd.DataFrame(read)
    if len(keys[["units", "draw", "size"]].drop_duplicates()) > 1:
        raise ValueError(
            "the rows are from several draws, whose probabilities do not add up: use copies of one "
            "sheet. To be free to code more, draw a long one"
        )
    order = reading_order(units.documents)
    is_same = keys["units"][0] == fingerprint(units.documents, order)
    if is_same and units.texts is not None:
        texts = units.texts.take(order[keys["place"]]).to_pylist()
        is_same = (keys["text"] == list(map(text_mark, texts))).mean() > 0.5  # some may be mended
    if not is_same:
        raise ValueError(
            "the sheet was drawn from other units than these: use the same documents, with the "
            "same names and cut in the same way. For a part of them, group the results"
        )
    if "text" in sheet:
        marks = sheet["text"].fillna("").astype(str).map(text_mark).to_numpy()
        is_moved = (marks != keys["text"]) & (marks != text_mark("")) & np.isin(marks, keys["text"])
        if is_moved.any():
            raise ValueError(
                f"{plural(is_moved.sum(), 'text')} of the sheet stand beside another row's key, "
                "as when only some columns are sorted: undo that, and sort whole rows"
            )
    return keys.assign(row=order[keys["place"]])


def own_rows(units: UnitTopics, sheet: pd.DataFrame) -> pd.DataFrame:
    """Return the `row` and the probability of each unit in a sample that the user drew."""
    if not {"doc_id", "probability"} <= set(sheet):
        raise ValueError(
            'the sheet has no column "key": keep that of validation_sheet(). A random sample of '
            'your own needs "doc_id", "segment", and each unit\'s "probability" of being coded'
        )
    probability = to_numbers(sheet["probability"]).to_numpy(np.float64)
    if not ((probability > 0) & (probability <= 1)).all():
        raise ValueError("each coded unit's probability must be above 0 and at most 1")
    documents = units.documents
    known = pd.MultiIndex.from_arrays([documents.docid, documents.segments])
    if known.has_duplicates or ("segment" not in sheet and documents.docid.duplicated().any()):
        raise ValueError('a document has several units: tell them apart in a column "segment"')
    names = sheet["doc_id"].map(lambda name: name if isinstance(name, str) else label(name))
    segments = to_numbers(sheet.get("segment", pd.Series(1, sheet.index)))
    rows = known.get_indexer(pd.MultiIndex.from_arrays([names, segments]))
    if (rows < 0).any():
        lost = [f"{a}.{b}" for a, b in zip(names[rows < 0], segments[rows < 0], strict=True)]
        raise ValueError(f"the coded units {listing(lost, 3)} are not among those of the results")
    found = pd.DataFrame({"row": rows, "probability": probability})
    weights = 1 / found.drop_duplicates("row")["probability"].to_numpy()
    variance = max(float(weights @ weights), len(documents) ** 2 / len(weights))
    if (weights.sum() - len(documents)) ** 2 > _TOO_UNEVEN**2 * variance:
        raise ValueError(
            f"by their probabilities, the coded units stand for {weights.sum():,.0f} units, but "
            f"there are {len(documents):,}: give each unit's chance of being coded, which is "
            f"{len(weights) / len(documents):.3g} if these {len(weights):,} are a simple random "
            "sample"
        )
    return found


def probabilities_when_coded(units: UnitTopics, coded: pd.DataFrame, blank: pd.DataFrame) -> Floats:
    """Return each coded unit's chance of that, if only a part of the sheet is filled in.

    The sheet is in random order, so rows that are chosen by their number are a random part of it.
    `coded` has the fields of keys, and `blank` the sheet's other rows, if they were kept.
    """
    probabilities = coded["probability"].to_numpy(np.float64)
    if "number" not in coded:
        return probabilities
    probabilities = probabilities * len(coded) / coded["size"].iloc[0]
    numbers = np.sort(np.append(0, coded["number"]))
    gaps = [range(a + 1, b) for a, b in pairwise(numbers) if b > a + 1]
    short = [number for gap in gaps if len(gap) < _BLOCK for number in gap]
    if skipped := short if len(gaps) < _BLOCK else [number for gap in gaps for number in gap]:
        problem = (
            f"{plural(len(skipped), 'row')} of the sheet {'were' if skipped[1:] else 'was'} passed "
            f"over (number {listing(skipped, 5).replace('"', '')})"
        )
        rows = coded["row"].to_numpy()
        keys = filter(None, (Key.read(str(word)) for word in blank["key"]))
        places = {key.number: key.place for key in keys if key.units == coded["units"].iloc[0]}
        passed = reading_order(units.documents)[[places[n] for n in skipped if n in places]]
        if _is_uneven(units, rows, probabilities) or _differ_in_topics(units, rows, passed):
            raise ValueError(
                f"{problem}, and the coded ones are not a fair sample: sort the sheet by number "
                'and fill in the gaps, with "none" where no other code fits'
            )
        warn(f"{problem}: code them too, because leaving out hard units biases the results")
    return np.asarray(probabilities)


def _is_uneven(units: UnitTopics, rows: Positions, probabilities: Floats) -> bool:
    """Tell whether the rows were picked by their topics, or from the top of a sorted sheet."""
    traits: list[Any] = [
        np.argsort(reading_order(units.documents)),
        units.documents.id_codes,
        units.documents.segments,
        units.topic.notna().to_numpy(),
    ]
    if units.texts is not None:
        traits += [pc.rank(units.texts).to_numpy(), pc.binary_length(units.texts).to_numpy()]
    for trait in traits:
        gaps = (trait[rows] - trait.mean()) / probabilities
        if gaps.sum() ** 2 > _TOO_UNEVEN**2 * (gaps @ gaps):
            return True
    return False


def _differ_in_topics(units: UnitTopics, rows: Positions, passed: Positions) -> bool:
    """Tell by Fisher's exact test whether the rows that were passed over lean to one label."""
    from scipy.stats import hypergeom  # slow to load

    labels = units.topic.cat.codes.to_numpy(np.int64) + 1
    coded, left = (np.bincount(labels[x], minlength=labels.max() + 1) for x in (rows, passed))
    chances = hypergeom.sf(left - 1, len(rows) + len(passed), coded + left, len(passed))
    return bool(chances.min() * len(chances) < _TOO_UNLIKELY)
