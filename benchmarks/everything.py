"""Every public function and command, beside R or a Python peer, on inputs of many kinds."""

import json
import math
import re
import shutil
import statistics
import sys
from dataclasses import dataclass
from pathlib import Path

from benchmarks import corpora
from benchmarks.calls import Call, all_calls
from benchmarks.harness import Figures, Setup, job, table

_INSTANT = 1e-4  # seconds below which no one waits, and the timer says little
_STEADY = 0.02  # seconds, and in thousands the megabytes, below which growth is mostly noise


@dataclass
class Timing:
    """The figures of one call on one input, and those of the other side if it ran."""

    ours: Figures
    theirs: Figures | None = None

    @property
    def ratio(self) -> float | None:
        if self.theirs is None or max(self.ours["seconds"], self.theirs["seconds"]) < _INSTANT:
            return None
        return self.theirs["seconds"] / self.ours["seconds"]


def run(setup: Setup) -> None:
    calls = [call for call in all_calls() if re.search(setup.only, call.name)]
    timings: dict[Call, dict[str, Timing]] = {call: {} for call in calls}
    faults: list[str] = []
    for name in setup.inputs:
        print(f"Timing on the input {name}", file=sys.stderr, flush=True)
        folder = setup.scratch / name
        corpora.write(name, setup.data, folder)
        chosen = [call for call in calls if name in call.inputs]
        beside = [call for call in chosen if setup.thorough or _worth_it(name, timings[call])]
        for call, timing in _time(setup, folder, chosen, beside).items():
            if fault := _fault(call, timing):
                faults.append(f"{call.name} on {name}: {fault}")
            else:
                timings[call][name] = timing
        shutil.rmtree(folder)
    _report(setup.inputs, {call: found for call, found in timings.items() if found})
    if faults:
        sys.exit("\n".join(["These have no figures:", *faults]))


def _worth_it(name: str, earlier: dict[str, Timing]) -> bool:
    """On ten times the speeches, spare R the long calls at which it is already far behind."""
    once = earlier.get("un")
    if name != "un10" or once is None or once.theirs is None:
        return True
    return once.theirs["seconds"] < 0.2 or once.theirs["seconds"] < 3 * once.ours["seconds"]


def _time(setup: Setup, folder: Path, calls: list[Call], beside: list[Call]) -> dict[Call, Timing]:
    in_r = {call: call.r for call in beside if call.r}
    peers = {call: call.peer.partition(": ")[2] for call in beside if call.peer}

    def timed(script: str, codes: dict[Call, str], for_r: list[str]) -> dict[Call, Figures]:
        tasks = folder / "tasks.json"
        tasks.write_text(json.dumps({"codes": list(codes.values()), "for_r": for_r}))
        figures = job(script, folder, setup.data, tasks) if codes else {}
        return {call: figures[code] for call, code in codes.items()}

    ours = timed("timer.py", {call: call.code for call in calls}, list(in_r.values()))
    theirs = timed("timer.R", in_r, []) | timed("timer.py", peers, [])
    return {call: Timing(ours[call], theirs.get(call)) for call in calls}


def _fault(call: Call, timing: Timing) -> str:
    if "error" in timing.ours or timing.theirs is None:
        return timing.ours.get("error", "")
    if "error" in timing.theirs:
        return f"the other side failed: {timing.theirs['error']}"
    a, b = timing.ours["sizes"], timing.theirs["sizes"]
    same = len(a) == len(b) and all(map(lambda x, y: math.isclose(x, y, rel_tol=1e-6), a, b))
    return "" if same or not call.agrees else f"the results differ: {a} and {b}"


def _report(inputs: list[str], timings: dict[Call, dict[str, Timing]]) -> None:
    ratios = {
        call: {n: t.ratio for n, t in found.items() if t.ratio} for call, found in timings.items()
    }
    by_input = {name: [row[name] for row in ratios.values() if name in row] for name in inputs}
    table(
        "The other side's time over polisemi's, for each input",
        ["input", "calls", "geometric mean", "under 1", "under 2", "10 or more"],
        (
            [
                *(name, len(found), _short(statistics.geometric_mean(found))),
                *(
                    sum(r < 1 for r in found),
                    sum(r < 2 for r in found),
                    sum(r >= 10 for r in found),
                ),
            ]
            for name, found in by_input.items()
            if found
        ),
    )
    compared = sorted(
        (call for call in timings if ratios[call]), key=lambda c: min(ratios[c].values())
    )
    table(
        "Each call, worst ratio first. Seconds and memory are those on its largest input up to un",
        ["call", "beside", *inputs, "seconds", "MB", "their MB", "time x10", "MB x10"],
        (
            [
                *(f"`{call.name}`", call.peer.partition(": ")[0] or "R"),
                *(_short(ratios[call].get(name)) for name in inputs),
                *_costs(timings[call]),
                *_growth(call, timings[call]),
            ]
            for call in compared
        ),
    )
    slowest = {
        call: max(t.ours["seconds"] for t in found.values()) for call, found in timings.items()
    }
    others = [call for call in timings if not ratios[call] and slowest[call] >= _INSTANT]
    table(
        "Seconds of the calls that have no counterpart, slowest first",
        ["call", *inputs, "MB", "time x10", "MB x10"],
        (
            [
                f"`{call.name}`",
                *(
                    _short(t.ours["seconds"] if (t := timings[call].get(n)) else None)
                    for n in inputs
                ),
                _costs(timings[call])[1],
                *_growth(call, timings[call]),
            ]
            for call in sorted(others, key=lambda call: -slowest[call])
        ),
    )
    instant = [f"`{call.name}`" for call in timings if call not in (*compared, *others)]
    print(f"\nUnder 0.1 ms on every input: {', '.join(instant) or 'none'}.")


def _costs(found: dict[str, Timing]) -> list[str]:
    timing = found.get("un") or next(iter(found.values()))
    theirs = f"{timing.theirs['memory']:.0f}" if timing.theirs else ""
    return [_short(timing.ours["seconds"]), f"{timing.ours['memory']:.0f}", theirs]


def _growth(call: Call, found: dict[str, Timing]) -> list[str]:
    """Return how many times the seconds and the memory grow from un to un10."""
    if "un" not in found or "un10" not in found:
        return ["", ""]
    once, ten = found["un"].ours, found["un10"].ours
    needed = "" if call.power == 1 else f" of {10**call.power:.0f}"
    return [
        f"{ten[key] / once[key]:.0f}{needed}" if once[key] >= least else ""
        for key, least in (("seconds", _STEADY), ("memory", 1000 * _STEADY))
    ]


def _short(number: float | None) -> str:
    """Write a number with two significant digits."""
    if number is None:
        return ""
    return f"{number:,.0f}" if number >= 9.95 else f"{max(number, _INSTANT):#.2g}"
