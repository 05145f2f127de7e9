"""The text in a concept's box, and the room that it takes."""

import textwrap
from dataclasses import dataclass
from typing import Literal, NamedTuple

from polisemi.display import printing

Role = Literal["attribute", "words", "support", "object"]

FONT_SIZES: dict[Role, int] = {"attribute": 12, "words": 11, "support": 11, "object": 10}
PADDING = 5
_WRAP = 105  # the width up to which names share a line
_LETTERS = 24  # the length at which one name goes on in the next line
# Upper bounds on the widths of Arial's bold letters, as shares of the font size.
_WIDTHS = {
    **dict.fromkeys("abcdeghknopqsuvxyz0123456789_+", 0.61),
    **dict.fromkeys(" .,'ijlI/", 0.28),
    **dict.fromkeys("ftr-:;()!", 0.39),
    **dict.fromkeys("ABCDEFGHJKLNOPQRSTUVXYZw", 0.78),
}


class Line(NamedTuple):
    """One line of a box."""

    role: Role
    text: str

    @property
    def width(self) -> float:
        """Enough room for the text."""
        return _width(self.text, self.role)

    @property
    def height(self) -> float:
        """The line's share of the box's height."""
        return FONT_SIZES[self.role] + (9 if self.role == "support" else 3)


@dataclass(frozen=True)
class Box:
    """A concept's attributes, over the size of its extent, over its objects."""

    lines: list[Line]

    @property
    def width(self) -> float:
        """The width with the padding."""
        return max(line.width for line in self.lines) + 2 * PADDING + 4

    @property
    def height(self) -> float:
        """The height with the padding."""
        return sum(line.height for line in self.lines) + PADDING


def wrapped(role: Role, names: list[str]) -> list[Line]:
    """Set names in short lines, with commas wherever a line's end might not be a name's."""
    runs: list[str] = []
    for name in (" ".join(name.split()) for name in names):
        if runs and _width(joined := f"{runs[-1]}, {name}", role) <= _WRAP:
            runs[-1] = joined
        else:
            runs.append(name)
    if any(len(run) > _LETTERS for run in runs):
        runs = [*(f"{run}," for run in runs[:-1]), runs[-1]]
    lines = (textwrap.wrap(run, _LETTERS + 1, max_lines=3, placeholder="…") for run in runs)
    return [Line(role, line) for run in lines for line in run]


def listed(attributes: list[str]) -> list[Line]:
    """Give each of several attributes a line and a bullet, or they would read as one phrase."""
    bullet = "• " * (len(attributes) > 1)
    return [line for name in attributes for line in wrapped("attribute", [bullet + name])]


def _width(text: str, role: Role) -> float:
    shares = (_WIDTHS.get(char) or (1.05 if char.isascii() else _other(char)) for char in text)
    return FONT_SIZES[role] * sum(shares)


def _other(char: str) -> float:
    return 1.05 if char.isupper() or printing.width(char) > 1 else 0.72
