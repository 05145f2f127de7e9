"""R's brackets in Python, where positions count from 0."""

from typing import Any

import numpy as np
import pandas as pd

from polisemi._dfm.matrix import FeatureMatrix
from polisemi._tokens.kwic_table import Kwic
from polisemi._tokens.object import Tokens
from polisemi.models.formula.language import Name
from polisemi.patterns.dictionary import Dictionary
from polisemi.r.scripts.code import Code, known, literal, ours, refused
from polisemi.r.scripts.record import Argument

ALL = known(":", slice(None))
_SHORT = 20  # positions that are worth spelling out

type Given = dict[str, tuple[Argument, Code]]


def single_brackets(x: Code, given: Given, count: int) -> Code:
    """`x[i]` and `x[i, j]`. `count` is the number of R's arguments."""
    value, options = x.run(), {}
    if "drop_docid" in given:
        options["drop_docid"] = given["drop_docid"][1]
    keys = [given.get("i") or given.get("1"), given.get("j") or given.get("2")]
    has_comma = count - len(given.keys() - {"i", "j", "1", "2"}) > 2
    if isinstance(value, Kwic):  # of which R picks only rows, and numbers them anew
        rows = _of_table(x, value, keys[0], None)
        return rows.dot("reset_index").call(drop=known("True", True))
    if isinstance(value, pd.DataFrame):
        return (
            _of_table(x, value, *keys, drop=True)
            if has_comma
            else _of_table(x, value, None, keys[0])
        )
    if isinstance(value, FeatureMatrix) and any(keys) and count == 2:
        if keys[0] and keys[0][1].run() is True:
            return x
        return refused(f"{x.atom}[...]", "R indexes a dfm by rows and columns")
    if isinstance(value, Dictionary):
        return x.item(_key(keys[0], len(value), many=True))
    rows = _key(keys[0], len(value))
    if options:
        x, rows = x.dot("take").call(_as_argument(rows), **options), ALL
    if isinstance(value, FeatureMatrix) and keys[1]:
        return x.item(rows, _key(keys[1], value.shape[1]))
    return x if rows is ALL else x.item(rows)


def double_brackets(x: Code, given: Given) -> Code:
    """`x[[i]]`."""
    value, key = x.run(), given.get("i") or given.get("1")
    if isinstance(value, Dictionary) and key and isinstance(key[1].run(), str):
        return x.item(key[1])
    if isinstance(value, Dictionary):
        return x.item(known("list", list).call(x).item(_key(key, len(value))))
    if not isinstance(value, Tokens):
        return refused(f"{x.atom}[...]", "only tokens and dictionaries have items")
    first = _key(key, len(value))
    if np.size(picked := first.run()) and not np.isscalar(picked):  # R takes the first of several
        places = np.arange(len(value))[picked] if isinstance(picked, slice) else picked
        first = literal(np.asarray(places)[0].item()) or first
    return ours("as_character").call(x.item(first))


def _of_table(
    x: Code, table: pd.DataFrame, *keys: tuple[Argument, Code] | None, drop: bool = False
) -> Code:
    rows, columns = (
        _key(key, size, many=True) for key, size in zip(keys, table.shape, strict=True)
    )
    if columns is not ALL:
        names = columns.run()
        is_named = isinstance(names, list) and all(isinstance(name, str) for name in names)
        if drop and isinstance(names, list) and len(names) == 1:
            columns = literal(names[0]) or columns
        x = x.item(columns) if is_named else x.dot("iloc").item(ALL, columns)
    return x if rows is ALL else x.dot("iloc").item(rows)


def _as_argument(key: Code) -> Code:
    value = key.run()
    return known(f"slice({value.start}, {value.stop})", value) if isinstance(value, slice) else key


def _key(given: tuple[Argument, Code] | None, size: int, *, many: bool = False) -> Code:
    """Return one index. With `many`, a single position or name comes in a list."""
    if given is None:
        return ALL
    argument, code = given
    value = code.run()
    column = pd.Series([] if value is None else value)
    if column.dtype == "category":  # R goes by the levels' numbers
        column = column.cat.codes + 1
    if pd.api.types.is_bool_dtype(column.infer_objects()):
        if len(column) == size and not np.isscalar(value):
            return known(code.text, column.to_numpy(bool, na_value=False), *code.notes)
        column = pd.Series(
            np.flatnonzero(np.resize(column.to_numpy(bool, na_value=False), size)) + 1
        )
    elif len(column) and not pd.api.types.is_numeric_dtype(column):
        return (
            known(f"[{code.text}]", [value], *code.notes) if many and np.isscalar(value) else code
        )
    places = (
        np.trunc(column.to_numpy(float, na_value=np.inf)).clip(-(2**53), 2**53).astype(np.int64)
    )
    places = places[places != 0]
    if len(places) and (places < 0).all():
        places = places[-places <= size]  # R ignores the others
        return _positions(np.delete(np.arange(size), -places - 1), code, size, many=True)
    places = np.where(places < 0, 2**53, places - 1)  # R refuses a mix, and so must we
    if isinstance(argument.code, Name) and value is not None and len(places) == np.size(value):
        one = np.isscalar(value)
        text = f"[{code.text} - 1]" if one and many else f"{code.text} - 1"
        return known(text, int(places[0]) if one and not many else places, *code.notes)
    return _positions(places, code, size, many=many)


def _positions(places: Any, code: Code, size: int, *, many: bool) -> Code:
    if len(places) == 1 and not many:
        return known(str(places[0]), int(places[0]))
    if len(places) > 1 and (np.diff(places) == 1).all() and places[-1] < size:
        first, end = int(places[0]), int(places[-1]) + 1
        return known(f"{first}:{end}", slice(first, end))
    note = f"positions is R's index {code.text}, counted from 0"
    return literal(places, _SHORT) or known("positions", places, note, *code.notes)
