"""textstat_select()."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from polisemi.frames.tables import has_class
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.types import Selection, ValueType
from polisemi.patterns.dictionary import Dictionary
from polisemi.patterns.matcher import Matcher


@public
def textstat_select(
    x: pd.DataFrame,
    pattern: str | Iterable[str] | Dictionary | None = None,
    selection: Selection = "keep",
    *,
    valuetype: ValueType = "glob",
    case_insensitive: bool = True,
) -> pd.DataFrame:
    """Return the rows of a table whose first column matches, or not. R: `textstat_select()`.

    As in R, kept rows come in the order of the patterns, once for each that they match.

    Args:
        x: A table from a `textstat_*` function.
        pattern: Strings or a dictionary. A pattern matches a whole collocation, spaces and all.
        selection: "keep" or "remove" the matches.
        valuetype: "glob", "regex" or "fixed".
        case_insensitive: Ignore case when matching.

    >>> table = ps.textstat_frequency(ps.dfm(ps.tokens("war war tax taxes")))
    >>> ps.textstat_select(table, "tax*")["feature"].tolist()
    ['tax', 'taxes']
    """
    if not has_class(x, "textstat") or x.columns.empty:
        raise TypeError(f"x must be a table from a textstat_* function, got {check.shown(x)}")
    labels = check.texts(f'the first column, "{x.columns[0]}",', x.iloc[:, 0].tolist())
    find = Matcher(labels, valuetype, case_insensitive).find
    if pattern is None:
        return x.copy()
    patterns = pattern.patterns() if isinstance(pattern, Dictionary) else pattern
    rows = [row for item in check.texts("pattern", patterns) for row in find(item)]
    return x.take(rows if selection == "keep" else np.delete(np.arange(len(x)), rows))
