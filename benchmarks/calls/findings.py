"""Shares, validation sheets and effects."""

from pathlib import Path
from tempfile import mkdtemp
from typing import Any

import polisemi as ps
from benchmarks.calls import alone


def written_sheet(sheet: Any, folder: Path) -> Path:
    """Save a sheet under a new name, since none is ever overwritten."""
    ps.write_sheet(sheet, path := Path(mkdtemp(dir=folder), "sheet.xlsx"))
    return path


OBJECTS = {
    "scored_units": "unit_table(hmm_fit, texts=units, scores=True)",
    "coded_sheet": "validation_sheet(scored_units, seed=1).assign(code=lambda sheet:"
    " sheet.number.mod(3).map({0: seed_topics[0]}).fillna('none'))",
    "sheet_file": "written_sheet(coded_sheet, folder)",
    "yearly_shares": "topic_shares(scored_units, 'year')",
    "yearly_effects": "topic_effects(scored_units, '~ year')",
}

CALLS = alone("""
    validation_sheet(scored_units, seed=1)
    write_sheet(coded_sheet, written_sheet(coded_sheet[:1], folder).with_name('whole.xlsx'))
    read_sheet(sheet_file)
    coded_units(scored_units, coded_sheet)
    evaluate_topics(scored_units, coded_sheet)
    topic_shares(scored_units, ['country', 'year'])
    topic_shares(scored_units, ['country', 'year'], coded=coded_sheet)
    topic_effects(scored_units, '~ year', coded=coded_sheet)
    refit_topics(scored_units, coded_sheet)
    textplot_shares(yearly_shares).to_dict()
    textplot_effects(yearly_effects).to_dict()
    report_shares(yearly_shares, yearly_effects)
""")
