"""Sorting a table's statements by actor, theme and period."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from polisemi.compute.arrays import Flags, Positions
from polisemi.display.labels import label, labels
from polisemi.interface import check
from polisemi.interface.messages import arg, listing, plural, suggestion, warn, worded
from polisemi.objects.subset import answer
from polisemi.text import strings
from polisemi.text.strings import Strings

MAX_THEMES = 1000
_PLAIN = str.maketrans("‘’“”–—", "''\"\"--")


def column(table: pd.DataFrame, argument: str, name: Any) -> "pd.Series[Any]":
    """Return the column that an argument names."""
    if check.text(argument, name) not in table.columns:
        fix = suggestion(name, [str(other) for other in table.columns])
        raise ValueError(worded(t"{arg(argument, name)} names no column: {fix}"))
    if (found := table[[name]]).shape[1] > 1:
        raise ValueError(f'{found.shape[1]} columns are named "{name}": rename all but one')
    return found.iloc[:, 0]


def coded(values: "pd.Series[Any]") -> "tuple[Positions, pd.Index[Any]]":
    """Return codes and levels. Missing or blank is -1, and names that look alike are one."""
    codes: Any
    if isinstance(values.dtype, pd.CategoricalDtype):
        codes, levels = values.cat.codes.to_numpy(), values.cat.categories
    else:
        try:
            codes, levels = pd.factorize(values, sort=True)
        except TypeError, NotImplementedError:
            raise TypeError(f'column "{values.name}" must hold one value in each row') from None
    if levels.inferred_type in ("string", "interval", "mixed", "mixed-integer"):
        names = strings.to_index(keys(levels))
        merged, _ = pd.factorize(names.where(names != ""))
        codes = np.append(merged, -1)[codes]
        levels = strings.to_index(strings.trim(labels(levels)))[(merged >= 0) & ~names.duplicated()]
    if levels.dtype.kind == "f" and (levels % 1 == 0).all():
        levels = levels.astype(np.int64)  # whole numbers that a missing value made floats
    return codes, levels


def groups(table: pd.DataFrame, argument: str, names: Any) -> "tuple[Positions, pd.Index[Any]]":
    """Code one column, or the combinations of several, which are named as in "USA / 1990"."""
    if not (columns := check.texts(argument, names)):
        raise ValueError(f"{argument} must name a column")
    codes, levels = coded(column(table, argument, columns[0]))
    for name in columns[1:]:
        inner, parts = coded(column(table, argument, name))
        known = (codes >= 0) & (inner >= 0)
        found, pairs = pd.factorize((codes.astype(np.int64) * len(parts) + inner)[known], sort=True)
        codes = np.full(len(known), -1)
        codes[known] = found
        spelt = zip(levels[pairs // len(parts)], parts[pairs % len(parts)], strict=True)
        levels = pd.Index([f"{label(left)} / {label(right)}" for left, right in spelt])
    return codes, levels


def place(argument: str, value: Any, levels: "pd.Index[Any]") -> int:
    """Return where a value is among levels, in which 1990 and "1990" are the same."""
    return int(places(argument, [value], levels)[0])


def places(argument: str, values: Any, levels: "pd.Index[Any]") -> Positions:
    """Return where each of one or more values is among levels."""
    return _finder(argument, levels)(values)


def _finder(argument: str, levels: "pd.Index[Any]") -> Callable[[Any], Positions]:
    known = {name: i for i, name in enumerate(keys(levels).to_pylist())}

    def find(values: Any) -> Positions:
        for name in (names := [_key(label(value)) for value in check.vector(values)]):
            if name not in known:
                raise ValueError(f'there is no {argument} "{name}": {suggestion(name, known)}')
        return np.array([known[name] for name in names], dtype=np.int64)

    return find


def themed(subtopics: "pd.Series[Any]", themes: Any) -> tuple[Positions, dict[str, list[str]]]:
    """Return the number of each statement's theme or -1, and each theme's subtopics."""
    codes, levels = coded(subtopics)
    if not len(levels):
        raise ValueError(f'column "{subtopics.name}" is empty: label the statements first')
    if themes is None and len(levels) > MAX_THEMES:
        raise ValueError(
            f'column "{subtopics.name}" has {len(levels):,} values, and up to {MAX_THEMES:,} can '
            "be themes: check that it holds the subtopics, or name the themes"
        )
    if not isinstance(themes, Mapping):
        themes = {name: name for name in (levels if themes is None else check.vector(themes))}
    check_names("theme", themes)
    owners, spelt = np.full(len(levels) + 1, -1), dict[str, list[str]]()
    find = _finder("subtopic", levels)
    for number, (theme, members) in enumerate(themes.items()):
        found = pd.unique(find(members))
        if not len(found):
            raise ValueError(f'theme "{theme}" has no subtopics: give it some, or remove it')
        if len(taken := found[owners[found] >= 0]):
            raise ValueError(
                f'subtopic "{levels[taken[0]]}" is in two themes, '
                f'"{list(spelt)[owners[taken[0]]]}" and "{theme}": keep it in one'
            )
        owners[found] = number
        spelt[label(theme)] = [label(level) for level in levels[found]]
    if len(spelt) < 2:
        got = f"only {listing(spelt)}" if spelt else "none"
        raise ValueError(f"a spectrum needs at least two themes, got {got}")
    return owners[codes], spelt


def check_names(noun: str, names: Any) -> None:
    """Check that the names of themes or periods can be told apart."""
    spelt = pd.Index([_key(label(name)) for name in names])
    if "" in spelt:
        raise ValueError(f"a {noun} has an empty name: give it one")
    if spelt.has_duplicates:
        raise ValueError(f'two {noun}s are named "{spelt[spelt.duplicated()][0]}": rename one')


def matching(table: pd.DataFrame, argument: str, condition: Any) -> Flags:
    """Flag the rows that a pandas query or a mask picks. A missing answer leaves a row out."""
    if isinstance(condition, str):
        named = table[[name for name in table.columns if str(name) in condition]]
        condition = answer(condition, named, f'{argument}, "{condition}"', "columns", table.columns)
    flags = pd.Series(condition)
    if len(flags) != len(table) or pd.api.types.infer_dtype(flags) != "boolean":
        raise ValueError(f"{argument} must give True or False for each statement")
    if isinstance(condition, pd.Series) and table.index.is_unique:
        flags = flags.reindex(table.index) if table.index.isin(flags.index).all() else flags
    return flags.astype("boolean").to_numpy(bool, na_value=False)


def known(rows: Positions, codes: Positions, what: Any, hint: str = "") -> Positions:
    """Return those of `rows` that have a code, and warn of the others."""
    kept = rows[codes[rows] >= 0]
    if len(kept) < len(rows):
        names = " or ".join(f'"{name}"' for name in check.vector(what))
        lost = plural(len(rows) - len(kept), "statement")
        warn(f"left out {lost} whose {names} is missing{hint}")
    return kept


def keys(values: Any) -> Strings:
    """Spell values without what editors change unseen: the kind of space, quote or dash."""
    return strings.from_python(map(_key, labels(pd.Index(values)).to_pylist()))


def _key(name: str) -> str:
    return " ".join(strings.nfc(name).lstrip("\ufeff").translate(_PLAIN).split())
