"""Wordfish on the UN speeches of 2015-2017 beside R and topica, and on all speeches alone."""

from benchmarks.everything import timed_codes
from benchmarks.harness import Setup, table

_LIMIT = 600  # seconds
_FIT = "textmodel_wordfish(recent_speeches)"
_CODES = {
    "polisemi": _FIT,
    "topica": "topica_fit()",
    "polisemi, all speeches": "textmodel_wordfish(all_speeches)",
}


def run(setup: Setup) -> None:
    (folder := setup.scratch / "wordfish").mkdir()
    limits = dict.fromkeys(_CODES.values(), _LIMIT)
    found = timed_codes("timer.py", folder, setup.data, limits, [_FIT])
    figures = {name: found[code] for name, code in _CODES.items()}
    figures["R"] = timed_codes("timer.R", folder, setup.data, {_FIT: _LIMIT}, [])[_FIT]
    rows = ([name, one.get("seconds", one), one.get("memory", "")] for name, one in figures.items())
    table("Fitting wordfish", ["", "seconds", "MB added"], rows)
