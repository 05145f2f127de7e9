"""The parts of an offline HTML report, which every command shares.

    page("Title", section("Shares", "A paragraph.", table(frame), chart(plot)), methods(...))

Wherever a part is expected, a string is a paragraph of plain text and None is left out. Only
`chart()` loads the plotting libraries, which take over a second to start.
"""

from polisemi.plots.report import citations
from polisemi.plots.report.charts import chart
from polisemi.plots.report.layout import (
    Report,
    details,
    document,
    facts,
    note,
    notice,
    page,
    section,
)
from polisemi.plots.report.provenance import Settings, cleaning, methods
from polisemi.plots.report.tables import table

__all__ = [
    "Report",
    "Settings",
    "chart",
    "citations",
    "cleaning",
    "details",
    "document",
    "facts",
    "methods",
    "note",
    "notice",
    "page",
    "section",
    "table",
]
