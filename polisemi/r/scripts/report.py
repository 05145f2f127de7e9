"""What `verify()` returns for a script, and how it prints."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Literal

import pandas as pd

from polisemi.interface.messages import plural

type Verdict = Literal["equal", "different", "deliberate", "not ported", "not checkable", "plot"]

_LONGEST = 400  # characters of a detail that are printed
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


@dataclass(frozen=True, repr=False)
class ScriptVerification:
    """The result of `verify()` on a script or a record, which is true if all of it is equal.

    Attributes:
        script: The script's name.
        session: The versions and settings under which R ran it.
        calls: A `CheckedCall` for each call of a ported package. `to_pandas()` has them as a table.
        gaps: Why some calls may be missing, such as an error that ended the script.
    """

    script: str
    session: Mapping[str, str]
    calls: tuple[CheckedCall, ...]
    gaps: tuple[str, ...] = ()

    @property
    def status(self) -> int:
        """0 if all is equal, 3 if anything differs, or else 1 if anything was not checked."""
        verdicts = {call.verdict for call in self.calls} - {"plot"}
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
        return "\n".join(map(printable, lines))


def printable(line: str) -> str:
    """Keep a record's text from starting a line or steering the terminal."""
    return "".join(c if c.isprintable() else " " for c in line)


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
        line = f"{first.line}" if first.file == script else f"{first.file}:{first.line}"
        verdict = first.verdict + (f" ({len(others) + 1:,} times)" if others else "")
        theirs = sum(call.r_seconds for call in (first, *others))
        ours = sum(call.seconds or 0 for call in (first, *others))
        code, *more = (first.python or f"# {first.function}()").split("\n")
        rows.append((line, verdict, f"{theirs:.3f}", f"{ours:.3f}" if first.python else "", code))
        detail = first.detail[:_LONGEST] + "..." * (len(first.detail) > _LONGEST)
        remarks = (f"# {remark}" for remark in (detail, *first.notes) if remark)
        rows += [("", "", "", "", text) for text in (*more, *remarks)]
    a, b, c, d = (max((len(row[i]) for row in rows), default=0) for i in range(4))
    for row in rows:
        yield f"{row[0]:>{a}}  {row[1]:<{b}}  {row[2]:>{c}}  {row[3]:>{d}}  {row[4]}"
    yield from [""] if calls else []
