"""Saving a plot as a picture or a page."""

import re
from pathlib import Path

import altair as alt
import vl_convert

from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import listing, warn
from polisemi.plots import render
from polisemi.plots.palette import FONT
from polisemi.plots.report import chart as figure
from polisemi.plots.report import document
from polisemi.storage.files import PathLike, as_path, replacing

_FORMATS = (".png", ".svg", ".pdf", ".html")
_SOUTH_ASIAN = re.compile("[\u0900-\u0dff]")
_DPI, _CSS_DPI = 200, 96
_MOST_PIXELS = 200_000_000


@public
def save_plot(chart: alt.TopLevelMixin, path: PathLike, *, dpi: float = _DPI) -> None:
    """Save a plot in the format that the file's extension names. R: `ggsave()`.

    A failure leaves an existing file as it was. PNG and PDF take letters beyond Latin, Greek and
    Cyrillic from this computer's fonts, and warn if none has them.

    Args:
        chart: The result of a `textplot_*()` function, or any other Altair chart.
        path: Ends in .png, .svg, .pdf or .html. The page has tooltips, and needs no network.
        dpi: The resolution of a PNG. A unit of the chart's width is 1/96 inch.

    >>> x = ps.dfm(ps.tokens("tax tax war"))
    >>> ps.save_plot(ps.textplot_frequency(x), folder / "words.svg")
    >>> "tax" in (folder / "words.svg").read_text("utf-8")
    True
    """
    if not isinstance(chart, alt.TopLevelMixin):
        raise TypeError(
            f"chart must be a plot, got {check.shown(chart)}: call save_plot(chart, path) with "
            "the result of a textplot_*() function"
        )
    target = as_path(path)
    if target.suffix.lower() not in _FORMATS:
        raise ValueError(
            f"cannot save a plot as {target.name}: end it in one of {listing(_FORMATS)}"
        )
    check.number("dpi", dpi, 10, 2400)
    check.unused("except for a PNG", dpi=dpi != _DPI and target.suffix.lower() != ".png")
    with replacing(target) as draft:
        write_drawing(render.Drawing(chart, validate=True), target.stem, draft, dpi)


def write_drawing(drawing: render.Drawing, title: str, path: Path, dpi: float = _DPI) -> None:
    """Write a chart in the format of the path's extension. Only a page shows the `title`."""
    if (kind := path.suffix.lower()) == ".html":
        content = document(title, figure(drawing, interactive=True)).encode()
    elif kind == ".svg":
        content = drawing.svg.encode()
    else:
        content = _picture(drawing.for_picture(), kind, dpi)
    path.write_bytes(content)


def _picture(svg: str, kind: str, dpi: float) -> bytes:
    if missing := _without_font(svg):
        warn(
            f"no font on this computer has letters such as {listing(missing, 3)}, so they show as "
            "boxes: install one, such as Noto Sans for that script, or save as SVG or HTML"
        )
    elif _SOUTH_ASIAN.search(svg):
        warn(
            "in PNG and PDF, the vowel signs of South Asian scripts overlap other letters: save as "
            "SVG or HTML, and print that from a browser"
        )
    if kind == ".pdf":
        return vl_convert.svg_to_pdf(svg)
    width, height = (side * dpi / _CSS_DPI for side in render.size(svg))
    if width * height > _MOST_PIXELS:
        raise ValueError(
            f"the PNG would have {width:,.0f} by {height:,.0f} pixels: lower dpi, plot less, or "
            "save as PDF or SVG"
        )
    # vl-convert counts 72 units to the inch.
    return vl_convert.svg_to_png(svg, scale=72 / _CSS_DPI, ppi=dpi)


def _without_font(svg: str) -> list[str]:
    """Return a letter of each stretch of Unicode that is drawn as an unassigned character is."""

    def drawn(letter: str) -> bytes:
        return render.picture(f'<text y="18" font-size="16" font-family="{FONT}">{letter}</text>')

    samples = {ord(c) >> 7: c for c in sorted(set(svg)) if c.isalpha() and not c.isascii()}
    box = drawn("\u0378") if samples else None
    return [letter for letter in samples.values() if drawn(letter) == box]
