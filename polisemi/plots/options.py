"""The colours, fonts and sizes that R's plots take as arguments."""

import re
from html import escape
from numbers import Real
from typing import Any

import pandas as pd

from polisemi.interface import check
from polisemi.plots import render
from polisemi.plots.palette import FONT

MILLIMETRE = 3  # pixels for each of ggplot2's units of size, so that R's defaults look alike
_R_GRAY = re.compile(r"gr[ae]y(100|\d\d?)")
_R_PALETTE = ("black", "#df536b", "#61d04f", "#2297e6", "#28e2e5", "#cd0bbc", "#f5c710", "gray62")


def color(name: str, value: object) -> str:
    """Check for a colour of CSS, one of R's numbered grays, or a number in R's palette."""
    if isinstance(value, Real):
        value = _R_PALETTE[(check.integer(name, value, 1) - 1) % len(_R_PALETTE)]
    spelt = check.text(name, value).lower()
    if gray := _R_GRAY.fullmatch(spelt):
        return "#" + f"{int(int(gray[1]) * 2.55 + 0.5):02x}" * 3
    line = f'<path d="M0,9h9" stroke="{escape(spelt)}"/>'
    if not spelt.isprintable() or render.picture(line) == render.picture(""):
        raise ValueError(
            f'{name} must be a colour such as "darkblue", "gray30" or "#0072B2", '
            f"got {check.shown(value)}"
        )
    return spelt


def colors(name: str, value: object) -> list[str]:
    """Check for one or more colours. As in R, a missing one is not drawn."""
    if not (given := ["transparent" if pd.isna(item) else item for item in check.vector(value)]):
        raise ValueError(f"{name} must hold at least one colour")
    known = {item: color(name, item) for item in {*given} - {"transparent"}}
    return [known.get(item, item) for item in given]


def sizes(name: str, value: object) -> list[float]:
    """Check for one or more sizes."""
    return [check.number(name, item, 0, 100) for item in check.vector(value)]


def font(name: str, value: object) -> str:
    """Check for a font's name, and fall back on the usual font."""
    if value is None:
        return FONT
    if not re.fullmatch(r"[\w -]+", check.text(name, value)):
        raise ValueError(f'{name} must name one font, such as "serif", got {check.shown(value)}')
    return f"{value}, {FONT}"


def each(name: str, values: list[Any], count: int) -> list[Any]:
    """Check for one value, or one for each of `count` features."""
    if len(values) not in (1, count):
        raise ValueError(
            f"{name} must have one value, or one for each of {count:,} features, got {len(values)}"
        )
    return values * (count // len(values))
