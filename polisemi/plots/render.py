"""Turning a chart into SVG, or into the script that draws it in a page."""

import json
import re
from collections.abc import Iterable
from functools import cache
from typing import Any

import altair as alt
import numpy as np
import vl_convert

from polisemi.core.arrays import Floats
from polisemi.plots.palette import FONT
from polisemi.plots.style import JOINER, as_text

_VERSION = ".".join(alt.SCHEMA_VERSION.removeprefix("v").split(".")[:2])
_TEXT = re.compile("(<text [^>]*>)([^<]*)")
_ARABIC = re.compile("[\u0600-\u06ff]")
_SIZE = re.compile(r'viewBox="0 0 ([\d.]+) ([\d.]+)"')


def _specification(chart: Any) -> Any:
    # The user's own transformer might write the data to files, or leave it on a server.
    with alt.data_transformers.enable("default", max_rows=None):
        return as_text(chart.to_dict())


def svg(chart: Any) -> str:
    """Return a chart as SVG."""
    drawn = vl_convert.vegalite_to_svg(_specification(chart), vl_version=_VERSION)
    return _TEXT.sub(lambda text: _font_for(text[2], text[1]) + text[2], drawn.replace(JOINER, ""))


def _font_for(text: str, fonts: str) -> str:
    """Prefer a font with Arabic and Latin: vl-convert cannot mix two around joined letters."""
    return fonts.replace("Liberation", "DejaVu Sans, Liberation") if _ARABIC.search(text) else fonts


def size(svg: str) -> tuple[float, float]:
    """Return the width and height of a drawn chart."""
    width, height = _SIZE.findall(svg)[0]
    return float(width), float(height)


def text_widths(texts: Iterable[str], font: str = FONT) -> Floats:
    """Return the width of each text as the renderer draws it, in units of the font's size."""
    drawn = {"text": {"field": "text"}, "font": {"field": "font"}, "fontSize": {"value": 100}}
    measured = {"width": {"signal": "(datum.bounds.x2 - datum.bounds.x1) / 100"}}
    spec = {
        "data": [
            {"name": "texts", "values": [{"text": t, "font": _font_for(t, font)} for t in texts]}
        ],
        "marks": [
            {
                "type": "text",
                "name": "drawn",
                "from": {"data": "texts"},
                "encode": {"enter": drawn},
            },
            {"type": "rect", "from": {"data": "drawn"}, "encode": {"enter": measured}},
        ],
    }
    boxes = vl_convert.vega_to_scenegraph(as_text(spec))["scenegraph"]["items"][0]["items"][1]
    return np.array([box["width"] for box in boxes["items"]], dtype=float)


def picture(element: str) -> bytes:
    """Return a small PNG of one SVG element, to see what the renderer makes of it."""
    return vl_convert.svg_to_png(
        f'<svg xmlns="http://www.w3.org/2000/svg" width="24" height="24">{element}</svg>'
    )


def embeddable(chart: Any) -> str:
    """Return a chart as JSON that cannot end the script element that holds it."""
    spec = json.dumps(_specification(chart), ensure_ascii=False, separators=(",", ":"))
    return spec.replace(f"<{JOINER}", "<").replace("<", "\\u003c")


@cache
def libraries() -> str:
    """Return the JavaScript of Vega, Vega-Lite and Vega-Embed."""
    return vl_convert.javascript_bundle(vl_version=_VERSION)  # type: ignore[call-arg]
