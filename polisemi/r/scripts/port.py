"""Comparing the variables of a port with R's."""

import pickle
import tempfile
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from polisemi.interface.messages import quietly
from polisemi.models.base import Model
from polisemi.r.mapping.values import RObject
from polisemi.r.scripts.causes import Evidence, likely_cause
from polisemi.r.scripts.code import variable
from polisemi.r.scripts.host import Outcome
from polisemi.r.scripts.judging import tolerances
from polisemi.r.scripts.likeness import difference
from polisemi.r.scripts.lineage import calls_behind, sources
from polisemi.r.scripts.notebooks import Cell
from polisemi.r.scripts.record import Record, Variable
from polisemi.r.scripts.report import CheckedCall, CheckedVariable, PortVerification
from polisemi.r.scripts.running import run_port

_CLOCKS = {"Sys.time", "proc.time", "system.time", "tempfile", "tempdir"}


def verify_port(
    record: Record,
    path: Path,
    cells: Sequence[Cell],
    replayed: Callable[[int], Sequence[CheckedCall]],
    ignore: Collection[str] = (),
) -> PortVerification:
    """Run a port, and judge each of R's variables. `replayed` is called only for a cause."""
    names = _python_names(record.variables)
    with tempfile.TemporaryDirectory() as folder:
        outcome = run_port(path, cells, list(names.values()), Path(folder))
        judge = _Judge(record, outcome, ignore)
        with quietly():
            rows = [judge(made, names.get(made.name, "")) for made in record.variables]
        pairs = list(zip(record.variables, rows, strict=True))
        equal = [made for made, row in pairs if row.verdict == "equal"]
        different = [made for made, row in pairs if row.verdict == "different"]
        cause = ""
        if different:
            first = different[0]
            values = record.value(first.value), _loaded(outcome, names[first.name])
            with quietly():
                cause = likely_cause(
                    Evidence(record, first, *values, equal, different, outcome.calls, replayed)
                )
    where = f" ({outcome.place})" if outcome.place else ""
    gap = outcome.error and f"The port did not finish{where}: {outcome.error}"
    return PortVerification(path.name, tuple(rows), cause, gap, not record.error)


def _python_names(variables: Sequence[Variable]) -> dict[str, str]:
    """Of `my.dfm` and `my_dfm`, only the second has a counterpart."""
    names = {made.name: variable(made.name) for made in variables}
    counts = Counter(names.values())
    return {name: ours for name, ours in names.items() if name == ours or counts[ours] == 1}


def _loaded(outcome: Outcome, name: str) -> Any:
    with outcome.variables[name].open("rb") as stream:
        return pickle.load(stream)  # which the user's own port has just written


class _Judge:
    """Takes R's variables in order, as a clock's time or a fit's tolerance is passed on."""

    def __init__(self, record: Record, outcome: Outcome, ignore: Collection[str]) -> None:
        self._record, self._outcome, self._ignore = record, outcome, ignore
        self._times: set[str] = set()
        self._fits: dict[str, str] = {}
        self._has_fits = any(tolerances().get(call.name) for call in record.calls)

    def __call__(self, made: Variable, name: str) -> CheckedVariable:
        row = CheckedVariable(made.name, made.file, made.line, "not checkable")
        fit = self._fits[made.name] = self._fit_behind(made) if self._has_fits else ""
        is_time = self._is_time(made)
        if name not in self._outcome.variables and name not in self._outcome.obstacles:
            return replace(row, verdict="only in R")
        if made.name in self._ignore or name in self._ignore:
            return replace(row, verdict="ignored")
        if made.counts or is_time:
            reason = "a loop's counter" if made.counts else "it changes with every run"
            return replace(row, verdict="ignored", detail=reason)
        if obstacle := self._outcome.obstacles.get(name):
            return replace(row, detail=obstacle)
        try:
            theirs, ours = self._record.value(made.value), _loaded(self._outcome, name)
            if isinstance(theirs, RObject):
                return replace(row, detail=f"R's {theirs} has no counterpart in Python")
            found = difference(theirs, ours)
            if fit and (found or isinstance(ours, Model)):
                found = found and difference(theirs, ours, fit)
                row = replace(row, detail=f"within {tolerances()[fit]:g}, the tolerance of {fit}()")
        except (ValueError, TypeError, LookupError, RecursionError) as error:
            return replace(row, detail=f"its values cannot be compared: {error}")
        return replace(row, verdict="different" if found else "equal", detail=found or row.detail)

    def _is_time(self, made: Variable) -> bool:
        """Tell a time or a scratch file from a table that only has one in it."""
        if (_CLOCKS | self._times).isdisjoint(made.uses):
            return False
        node = self._record.node(made.value)
        if "proc_time" in node.classes or (node.type.name != "LIST" and _is_single(node.value)):
            self._times.add(made.name)
        return made.name in self._times

    def _fit_behind(self, made: Variable) -> str:
        places = calls_behind(self._record, made)
        fits = [self._record.calls[place].name for place in places]
        fits += [self._fits.get(other.name, "") for other in sources(self._record, made, places)]
        return next((fit for fit in fits if tolerances().get(fit)), "")


def _is_single(values: Any) -> bool:
    return hasattr(values, "__len__") and len(values) == 1
