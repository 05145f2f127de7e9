"""nsyllable()."""

from collections.abc import Mapping
from itertools import pairwise
from typing import Any, Literal, overload

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from polisemi._tokens.object import Tokens
from polisemi.compute.arrays import Positions
from polisemi.data.words import syllables
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.types import Texts
from polisemi.stats.tables import plain_texts
from polisemi.text import strings
from polisemi.text.strings import Strings

type Syllables = Mapping[str, int] | pd.Series | None
"""The number of syllables of each word, in lower case."""


@overload
def nsyllable(
    x: Tokens,
    language: Literal["en"] = "en",
    *,
    syllable_dictionary: Syllables = None,
    use_names: bool = False,
) -> "dict[str, pd.Series[int]]": ...
@overload
def nsyllable(
    x: Texts,
    language: Literal["en"] = "en",
    *,
    syllable_dictionary: Syllables = None,
    use_names: bool = False,
) -> "pd.Series[int]": ...
@public
def nsyllable(
    x: Tokens | Texts,
    language: Literal["en"] = "en",
    *,
    syllable_dictionary: Syllables = None,
    use_names: bool = False,
) -> "pd.Series[int] | dict[str, pd.Series[int]]":
    """Return the number of syllables in each word. R: `nsyllable()`.

    A word that is not in the dictionary has one for each run of vowels, and with none the count
    is missing.

    Args:
        x: Words, or tokens, which give a Series for each document.
        language: Only English has a dictionary of its own.
        syllable_dictionary: Counts by word to use instead, as a dict or a Series.
        use_names: Label the counts with their words.

    >>> ps.nsyllable(["Peace", "sovereignty"], use_names=True).to_dict()
    {'Peace': 1, 'sovereignty': 3}
    """
    words, index = plain_texts(["", *x.types] if isinstance(x, Tokens) else x)
    counts = count_syllables(words, syllable_dictionary)
    names = strings.to_index(words) if use_names else index
    found: pd.Series[int] = pd.Series(pd.arrays.IntegerArray(counts, counts == 0), names)
    if not isinstance(x, Tokens):
        return found
    found = found.take(x.ids)
    parts = (found.iloc[start:stop] for start, stop in pairwise(x.offsets.tolist()))
    return {
        name: part if use_names else part.reset_index(drop=True)
        for name, part in zip(x.documents.names.to_pylist(), parts, strict=True)
    }


def count_syllables(words: Strings, dictionary: Syllables) -> Positions:
    """Return each word's number of syllables, which is 0 if it seems to have none."""
    table = syllables() if dictionary is None else _table(dictionary)
    lower = pc.dictionary_encode(pc.utf8_lower(words))
    # Looking the dictionary up among the words is quicker than hashing it for a few of them.
    places = pc.index_in(table["word"], lower.dictionary.cast(table["word"].type))
    known, places = table["syllables"].filter(places.is_valid()), places.drop_null()
    counts = np.array(pc.count_substring_regex(lower.dictionary, "[aeiouy]+"), np.int64)
    counts[places.to_numpy()[::-1]] = known.to_numpy()[::-1]  # a word's first entry counts
    return np.asarray(counts[lower.indices.to_numpy()])


def _table(dictionary: Any) -> pa.Table:
    counts = pd.Series(dictionary) if isinstance(dictionary, Mapping | pd.Series) else pd.Series()
    if counts.dtype.kind not in "iu" or not check.are_strings(counts.index):
        raise TypeError(
            "syllable_dictionary must give a whole number for each word, as a dict or a Series, "
            f"got {check.shown(dictionary)}"
        )
    if "" in counts.index:
        raise ValueError("syllable_dictionary has a count with no word")
    counts = counts.dropna()
    return pa.table({"word": list(counts.index), "syllables": counts.to_numpy(np.int64)})
