"""What `verify()` returns for a script, and how it prints."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Literal, get_args

import pandas as pd

from polisemi.interface.messages import plural

type Verdict = Literal["equal", "different", "deliberate", "not ported", "not checkable", "plot"]
type VariableVerdict = Literal["equal", "different", "not checkable", "ignored", "only in R"]

_LONGEST = 400  # characters of a detail that are printed
_BY_STATUS: dict[int, Verdict] = {0: "equal", 1: "not checkable", 3: "different"}
_COUNTED: dict[Verdict, str] = {
    "equal": "equal",
    "different": "different",
    "deliberate": "different on purpose",
    "not ported": "not ported",
    "not checkable": "not checkable",
    "plot": "plotted and not compared",
}


@dataclass(frozen=True)
class CheckedCall:
    """The verdict on one call.

    Attributes:
        detail: The first difference, or why the call was not checked.
        r_seconds: R's time, and `seconds` ours.
        python: The call as it is written here.
        notes: What else a port of it has to know.
        refused_by: Which of "R" and "polisemi" gave an error.
    """

    file: str
    line: int
    function: str
    verdict: Verdict
    detail: str = ""
    r_seconds: float = 0
    seconds: float | None = None
    python: str = ""
    notes: tuple[str, ...] = ()
    refused_by: tuple[str, ...] = ()


@dataclass(frozen=True)
class CheckedVariable:
    """The verdict on one of R's variables, which got its last value at `line`.

    Attributes:
        detail: The first difference, or why it was not compared.
    """

    name: str
    file: str
    line: int
    verdict: VariableVerdict
    detail: str = ""


@dataclass(frozen=True, repr=False)
class PortVerification:
    """How a port's variables compare with R's. It is true if those that both define are equal.

    Attributes:
        name: The port's file.
        variables: A `CheckedVariable` for each of R's, in the order in which R made them.
        cause: Why the first that differs is likely to.
        gap: What ended the port early, if anything did.
        r_finished: Whether R's script ran to its end.
    """

    name: str
    variables: tuple[CheckedVariable, ...]
    cause: str = ""
    gap: str = ""
    r_finished: bool = True

    @property
    def status(self) -> int:
        """0 if all is equal, 3 if a variable differs, or else 1 if anything was not compared."""
        verdicts = {row.verdict for row in self.variables} - {"ignored", "only in R"}
        if "different" in verdicts:
            return 3
        return 0 if verdicts == {"equal"} and self.r_finished and not self.gap else 1

    def __bool__(self) -> bool:
        return self.status == 0

    def to_pandas(self) -> pd.DataFrame:
        """Return a row for each variable."""
        columns = list(CheckedVariable.__annotations__)
        return pd.DataFrame(map(asdict, self.variables), columns=columns)

    def lines(self, script: str = "") -> Iterator[str]:
        """Yield the report, in which lines of `script` need no file name."""
        shared = [row for row in self.variables if row.verdict != "only in R"]
        rows = [("line", "result", "variable", "")] if shared else []
        rows += [(_line(r, script), r.verdict, r.name, _shortened(r.detail)) for r in shared]
        a, b, c = (max((len(row[i]) for row in rows), default=0) for i in range(3))
        yield from (
            f"{row[0]:>{a}}  {row[1]:<{b}}  {row[2]:<{c}}  {row[3]}".rstrip() for row in rows
        )
        yield from [""] if rows else []
        if alone := [row.name for row in self.variables if row.verdict == "only in R"]:
            yield f"Only in R, and not compared: {', '.join(alone)}."
        yield from [self.gap] if self.gap else []
        counts = Counter(row.verdict for row in self.variables)
        totals = ", ".join(
            f"{counts[v]:,} {v}" for v in get_args(VariableVerdict.__value__) if counts[v]
        )
        yield f"{plural(len(self.variables), 'variable')}{': ' * bool(totals)}{totals}."
        yield self._conclusion(shared)

    def _conclusion(self, shared: Sequence[CheckedVariable]) -> str:
        first = {row.verdict: row for row in reversed(shared)}
        if row := first.get("different"):
            where = f"{row.file}, line {row.line}"
            return f"First to differ: {row.name} ({where}). Likely cause: {self.cause}"
        if self.gap or not self.r_finished:
            stopped = f"{self.name if self.r_finished else "R's script"} did not finish"
            if "equal" in first:
                return f"No variable differs so far, but {stopped}."
            return f"Nothing was compared, as {stopped}."
        if row := first.get("not checkable"):
            return f"No variable differs, but {row.name} could not be compared."
        if "equal" in first:
            return f"Each variable that {self.name} shares with R is equal."
        return (
            f"Nothing was compared: give {self.name} global variables with R's names, as my_dfm "
            "for my.dfm."
        )

    def __repr__(self) -> str:
        return "\n".join(map(printable, self.lines()))


@dataclass(frozen=True, repr=False)
class ScriptVerification:
    """The result of `verify()` on a script or a record, which is true if all of it is equal.

    Attributes:
        script: The script's name.
        session: The versions and settings under which R ran it.
        calls: A `CheckedCall` for each call of a ported package. `to_pandas()` has them as a table.
        gaps: Why some calls may be missing, such as an error that ended the script.
        port: With `against=`, a `PortVerification` of the variables.
    """

    script: str
    session: Mapping[str, str]
    calls: tuple[CheckedCall, ...]
    gaps: tuple[str, ...] = ()
    port: PortVerification | None = None

    @property
    def status(self) -> int:
        """0 if all is equal, 3 if anything differs, or else 1 if anything was not checked."""
        verdicts = {call.verdict for call in self.calls} - {"plot"}
        if self.port is not None:
            verdicts.add(_BY_STATUS[self.port.status])
        if verdicts & {"different", "deliberate"}:
            return 3
        return 0 if verdicts == {"equal"} and not self.gaps else 1

    def __bool__(self) -> bool:
        return self.status == 0

    def to_pandas(self) -> pd.DataFrame:
        """Return a row for each call."""
        return pd.DataFrame(map(asdict, self.calls), columns=list(CheckedCall.__annotations__))

    def __repr__(self) -> str:
        session = "; ".join(f"{key} {value}" for key, value in self.session.items())
        counts = Counter(call.verdict for call in self.calls)
        totals = ", ".join(
            f"{counts[key]:,} {text}" for key, text in _COUNTED.items() if counts[key]
        )
        lines = [f"{self.script}: {session}", "", *_table(self.script, self.calls), *self.gaps]
        lines.append(f"{plural(len(self.calls), 'call')}: {totals or 'nothing was checked'}.")
        if self.port is not None:
            lines += ["", f"{self.port.name} against {self.script}:", *self.port.lines(self.script)]
        return "\n".join(map(printable, lines))


def printable(line: str) -> str:
    """Keep a record's text from starting a line or steering the terminal."""
    return "".join(c if c.isprintable() else " " for c in line)


def _line(row: CheckedCall | CheckedVariable, script: str) -> str:
    return f"{row.line}" if row.file == script else f"{row.file}:{row.line}"


def _shortened(detail: str) -> str:
    return detail[:_LONGEST] + "..." * (len(detail) > _LONGEST)


def _table(script: str, calls: Sequence[CheckedCall]) -> Iterator[str]:
    """Yield the rows. Calls that a loop repeats with one verdict share a row."""
    groups: dict[object, list[CheckedCall]] = {}
    turns: Counter[object] = Counter()
    for call in calls:
        # Two calls of one function on one line are told apart by what they say.
        key = call.file, call.line, call.function, call.verdict, call.python[:2000]
        turns[key[:4]] += key not in groups
        groups.setdefault(key if turns[key[:4]] <= 3 or key in groups else key[:4], []).append(call)
    rows = [("line", "result", "R (s)", "here (s)", "Python")] if calls else []
    for first, *others in groups.values():
        line = _line(first, script)
        verdict = first.verdict + (f" ({len(others) + 1:,} times)" if others else "")
        theirs = sum(call.r_seconds for call in (first, *others))
        ours = sum(call.seconds or 0 for call in (first, *others))
        code, *more = (first.python or f"# {first.function}()").split("\n")
        rows.append((line, verdict, f"{theirs:.3f}", f"{ours:.3f}" if first.python else "", code))
        remarks = (f"# {remark}" for remark in (_shortened(first.detail), *first.notes) if remark)
        rows += [("", "", "", "", text) for text in (*more, *remarks)]
    a, b, c, d = (max((len(row[i]) for row in rows), default=0) for i in range(4))
    for row in rows:
        yield f"{row[0]:>{a}}  {row[1]:<{b}}  {row[2]:>{c}}  {row[3]:>{d}}  {row[4]}"
    yield from [""] if calls else []
