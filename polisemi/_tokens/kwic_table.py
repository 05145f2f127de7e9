"""The table that kwic() returns, and how it prints."""

from collections.abc import Iterable
from typing import Any, Self

import pandas as pd
import regex

from polisemi.display import notebook, printing
from polisemi.interface.calls import public, register
from polisemi.objects.base import Printable
from polisemi.objects.generics import as_data_frame

_SHOWN = ("docname", "from", "to", "pre", "keyword", "post")
_SPACE_BEFORE_STOP = regex.compile(r" (?=\p{Po})")


class Lengths(dict[str, int]):
    """The number of tokens in each document, which all the parts of a table share.

    pandas copies a table's `attrs` in every operation, and this can have a million items.
    """

    def __deepcopy__(self, memo: Any) -> Self:
        return self


class Kwic(Printable, pd.DataFrame):
    """A DataFrame of keywords in context, which prints as in quanteda. Make one with `kwic()`."""

    @property
    def _constructor(self) -> Any:
        return Kwic

    @public
    def format(self, *, max_nrow: int = 1000, show_summary: bool = True) -> str:
        """Return what R prints. A limit of -1 shows everything."""
        count = printing.limit("max_nrow", max_nrow, len(self))
        text = f"Keyword-in-context with {_matches(len(self))}." * show_summary
        if count:
            text += "\n".join(_lines(self.iloc[:count]))
            if count < len(self):
                text += f"\n[ reached max_nrow ... {_matches(len(self) - count, 'more ')}]"
        return text

    def __repr__(self) -> str:
        intact = list(self.columns) == [*_SHOWN, "pattern"] and all(
            self[name].dtype.kind == ("i" if name in ("from", "to") else "O")
            and not self[name].hasnans
            for name in _SHOWN
        )
        return self.format() if intact else super().__repr__()

    def _repr_html_(self) -> Any:
        if list(self.columns) != [*_SHOWN, "pattern"]:
            return pd.DataFrame(self)._repr_html_()  # type: ignore[operator]
        shown = self.head(pd.get_option("display.max_rows") or len(self))
        sides = ("start", "end", "end", "end", "center; font-weight:bold", "start", "start")
        pre = [notebook.ending(text) for text in shown["pre"].fillna("").astype(str)]
        columns = [
            (name, pre if name == "pre" else shown[name], side)
            for name, side in zip(shown.columns, sides, strict=True)
        ]
        return notebook.table(self.format(max_nrow=0), columns, row=len(self) - len(shown))


@register(as_data_frame, Kwic)
def _as_data_frame(x: Kwic) -> pd.DataFrame:
    table = pd.DataFrame(x).reset_index(drop=True)
    table.attrs = {}
    return table


def _matches(count: int, kind: str = "") -> str:
    return f"{count:,} {kind}match{'' if count == 1 else 'es'}"


def _lines(table: pd.DataFrame) -> list[str]:
    """Lay the columns out as R does a data frame's: in blocks, each under an empty heading."""
    places = table["from"].astype(str)
    if not table["from"].equals(table["to"]):
        places += ":" + table["to"].astype(str)
    labels = (f"[{name}, {place}]" for name, place in zip(table["docname"], places, strict=True))
    pre, post = ([_SPACE_BEFORE_STOP.sub("", t) for t in table[side]] for side in ("pre", "post"))
    bar = ["|"] * len(table)
    columns = [(labels, 1), (pre, 1), (bar, 0), (table["keyword"], 0.5), (bar, 0), (post, 0)]
    blocks: list[list[str]] = []
    for texts, share in columns:
        cells = _aligned(["", *texts], share)
        if not blocks or len(blocks[-1][0]) + len(cells[0]) + 1 >= printing.WIDTH:
            blocks.append([""] * len(cells))
        blocks[-1] = [f"{line} {cell}" for line, cell in zip(blocks[-1], cells, strict=True)]
    return [line for block in blocks for line in block]


def _aligned(texts: Iterable[str], share: float) -> list[str]:
    """Pad texts to one width, with this share of the padding on the left."""
    cells = [printing.escaped(text) for text in texts]
    widths = [printing.width(cell) for cell in cells]
    widest = max(widths)
    lefts = [int((widest - width) * share) for width in widths]
    return [
        " " * left + cell + " " * (widest - width - left)
        for cell, width, left in zip(cells, widths, lefts, strict=True)
    ]
