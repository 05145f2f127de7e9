"""Altair charts in a report."""

import re
from typing import Any

from markupsafe import Markup

from polisemi.interface.messages import warn
from polisemi.plots.engine import CannotDraw

_LIVE = Markup('<div class="live"><script type="application/json">')
_DRAW = Markup("""
for (const holder of document.querySelectorAll(".live")) {
  vegaEmbed(holder, JSON.parse(holder.textContent), {renderer: "svg", actions: false});
}""")
# Vega describes each mark for screen readers, and a title shows the same words as a tooltip.
_MARK = re.compile(r'<(path|line|text)( aria-label="([^"]*)" role="graphics-symbol"[^>]*?)(/?)>')


def chart(plot: Any, caption: str | None = None, *, interactive: bool = False) -> Markup:
    """Return a plot, or its `Drawing`, as a figure with tooltips, which needs no script.

    `interactive` keeps zooming and selections, and adds 0.9 MB of scripts to the page.
    """
    from polisemi.plots import render

    drawn = plot if isinstance(plot, render.Drawing) else render.Drawing(plot)
    if interactive:
        drawing = _LIVE + Markup(drawn.embeddable() + "</script></div>")
    else:
        try:
            drawing = Markup(_MARK.sub(_with_tooltip, drawn.svg))
        except CannotDraw as error:
            warn(f"the report has no charts, because {error}")
            drawing = Markup("<p>This chart is missing, because {}.</p>").format(error)
    below = Markup("<figcaption>{}</figcaption>").format(caption) if caption else ""
    return Markup('<figure><div class="chart" tabindex="0">{}</div>{}</figure>').format(
        drawing, below
    )


def _with_tooltip(mark: re.Match[str]) -> str:
    tag, attributes, description, empty = mark.groups()
    return f"<{tag}{attributes}><title>{description}</title>{f'</{tag}>' if empty else ''}"


def scripts_for(body: Markup) -> Markup:
    """Return the scripts that draw a page's interactive charts, if it has any."""
    if _LIVE not in body:
        return Markup()
    from polisemi.plots import render

    return Markup("<script>{}</script>\n<script>{}</script>").format(
        Markup(render.libraries()), _DRAW
    )
