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
        raise ValueError(f"the coded units {listing(lost, 3)} are not among those with topics")
    return pd.DataFrame({"row": rows, "probability": probability})


def probabilities_when_coded(units: UnitTopics, coded: pd.DataFrame) -> Floats:
    """Return each coded unit's chance of that, if only a part of the sheet is filled in.

    The sheet is in random order, so rows that are chosen by their number are a random part of it.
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
        if _is_uneven(units, coded["row"].to_numpy(), probabilities):
            raise ValueError(
                f"{problem}, and the coded ones are not a fair sample: sort the sheet by number "
                'and fill in the gaps, with "none" where no topic fits'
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
