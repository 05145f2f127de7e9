"""Values as R spells and orders them when it makes a factor."""

import datetime
from typing import Any

import numpy as np
import pandas as pd

from polisemi.compute.arrays import Positions
from polisemi.display.printing import format_numbers
from polisemi.text import strings
from polisemi.text.collation import alphabetical
from polisemi.text.strings import Strings


def label(value: Any) -> str:
    """Return R's `as.character(value)`."""
    if type(value) is str:
        return value
    if isinstance(value, bool | np.bool_):
        return str(value).upper()
    if isinstance(value, float | np.floating):
        return format_numbers([float(value)], digits=15)[0]
    if isinstance(value, datetime.datetime):
        return str(value.replace(tzinfo=None)).removesuffix(" 00:00:00")
    return str(value)


def labels(values: "pd.Index[Any]") -> Strings:
    """Spell each of these values, none of which is missing."""
    if values.inferred_type == "string":
        return strings.from_pandas(values)
    return strings.from_python(map(label, values))


def as_factor(column: "pd.Series[Any]") -> tuple[Positions, Strings]:
    """Return the codes, which are -1 where a value is missing, and the levels.

    A categorical keeps its own order. Other values are sorted, and text alphabetically.
    """
    if isinstance(column.dtype, pd.CategoricalDtype):
        codes, values = column.cat.codes.to_numpy(np.int64), column.cat.categories
    elif pd.api.types.infer_dtype(column) == "string":
        codes, values = pd.factorize(column)
        order = alphabetical(values.tolist())
        codes, values = np.append(np.argsort(order), -1)[codes], values[order]
    else:
        codes, values = pd.factorize(column, sort=True)
    # Numbers that agree to 15 digits are spelt alike, and so share a level.
    levels = strings.compose(labels(values)).dictionary_encode()
    return np.append(levels.indices.to_numpy(), -1)[codes], levels.dictionary


def made_unique(names: list[str]) -> list[str]:
    """Number repeated names as R's `make.unique()` does."""
    taken, last, result = set(names), dict[str, int](), []
    for name in names:
        unique, number = name, last.get(name, 0)
        while name in last and unique in taken:
            number += 1
            unique = f"{name}.{number}"
        last[name] = number
        taken.add(unique)
        result.append(unique)
    return result
