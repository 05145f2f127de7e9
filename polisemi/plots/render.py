"""Turning a chart into SVG, or into the script that draws it in a page."""

import json
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cache, cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any

import altair as alt
import numpy as np
import vl_convert

from polisemi.compute.arrays import Floats
from polisemi.plots.engine import has_room, in_javascript
from polisemi.plots.escaping import JOINER, as_text
from polisemi.plots.palette import FONT
from polisemi.storage.files import replacing

_VERSION = ".".join(alt.SCHEMA_VERSION.removeprefix("v").split(".")[:2])
_TEXT = re.compile("(<text [^>]*>)([^<]*)")
_ARABIC = re.compile("[\u0600-\u06ff]")
_CJK = re.compile("[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")
_REGIONS = {"JP": re.compile("[\u3040-\u30ff]"), "KR": re.compile("[\uac00-\ud7af]"), "SC": _CJK}
_SIZE = re.compile(r'viewBox="0 0 ([\d.]+) ([\d.]+)"')


class Drawing:
    """A chart that is drawn only once, however many files and pages it goes into."""

    def __init__(self, chart: Any, *, validate: bool = False) -> None:
        # The user's own transformer might write the data to files, or leave it on a server.
        with alt.data_transformers.enable("default", max_rows=None):
            specification = as_text(chart.to_dict(validate=validate))
        self._json = json.dumps(specification, ensure_ascii=False, separators=(",", ":"))

    @cached_property
    def svg(self) -> str:
        """The chart as SVG."""
        quick = _with_cjk(FONT, _region(self._json))
        spec = self._json.replace(FONT, quick)
        drawn: str = in_javascript("vegalite_to_svg", spec, vl_version=_VERSION)
        drawn = drawn.replace(quick, FONT).replace(JOINER, "")
        return _TEXT.sub(lambda text: _font_for(text[2], text[1]) + text[2], drawn)

    def for_picture(self) -> str:
        """Return the SVG to make a PNG or PDF of. A browser chooses its fonts better by itself."""
        region = _region(self.svg)
        return _TEXT.sub(lambda text: _font_for(text[2], text[1], region) + text[2], self.svg)

    def embeddable(self) -> str:
        """Return the chart as JSON that cannot end the script element that holds it."""
        return self._json.replace(f"<{JOINER}", "<").replace("<", "\\u003c")


def _font_for(text: str, fonts: str, region: str | None = None) -> str:
    """Prefer a font with Arabic and Latin: vl-convert cannot mix two around joined letters."""
    if _ARABIC.search(text):
        return fonts.replace("Helvetica, Liberation", "Helvetica, DejaVu Sans, Liberation")
    return _with_cjk(fonts, region) if _CJK.search(text) else fonts


def _region(text: str) -> str | None:
    """Tell Japanese, Korean and Chinese apart, if a text has any."""
    return next((name for name, letters in _REGIONS.items() if letters.search(text)), None)


def _with_cjk(fonts: str, region: str | None) -> str:
    """Name the region's usual font, or vl-convert searches all fonts again for every word."""
    return fonts.replace("Liberation", f"Noto Sans CJK {region}, Liberation") if region else fonts


def size(svg: str) -> tuple[float, float]:
    """Return the width and height of a drawn chart."""
    width, height = _SIZE.findall(svg)[0]
    return float(width), float(height)


def text_widths(texts: Iterable[str], font: str = FONT) -> Floats:
    """Return the width of each text as the renderer draws it, in units of the font's size."""
    if not has_room():  # a guess, so that a notebook can still show the plot
        return np.array([0.55 * len(text) for text in texts], dtype=float)
    rows = [{"text": text, "font": _font_for(text, font, _region(text))} for text in texts]
    drawn = {"text": {"field": "text"}, "font": {"field": "font"}, "fontSize": {"value": 100}}
    measured = {"width": {"signal": "(datum.bounds.x2 - datum.bounds.x1) / 100"}}
    spec = {
        "data": [{"name": "texts", "values": rows}],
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
    scene = in_javascript("vega_to_scenegraph", as_text(spec))
    boxes = scene["scenegraph"]["items"][0]["items"][1]
    return np.array([box["width"] for box in boxes["items"]], dtype=float)


def picture(element: str) -> bytes:
    """Return a small PNG of one SVG element, to see what the renderer makes of it."""
    return vl_convert.svg_to_png(
        f'<svg xmlns="http://www.w3.org/2000/svg" width="24" height="24">{element}</svg>'
    )


@cache
def libraries() -> str:
    """Return the JavaScript of Vega, Vega-Lite and Vega-Embed. Bundling is slow, so keep it."""
    with suppress(OSError, RuntimeError):  # the latter if the user has no home folder
        return _kept_libraries().read_bytes().decode()
    script: str = in_javascript("javascript_bundle", vl_version=_VERSION)
    with suppress(OSError, RuntimeError):
        _kept_libraries().parent.mkdir(parents=True, exist_ok=True)
        with replacing(_kept_libraries()) as draft:
            draft.write_bytes(script.encode())
    return script


def _kept_libraries() -> Path:
    caches = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or "~/.cache"
    name = f"vega-{version('vl-convert-python')}-{_VERSION}.js"
    return Path(caches, "polisemi", name).expanduser()
