"""Every public function and command, beside R or a Python peer, on inputs of many kinds.

The calls and their objects are in `benchmarks/calls/`. A call that takes under 0.1 s is repeated,
and the median counts. Commands include starting their process, and other calls do not.

- short: ten texts of three sentences.
- un: the 5,011 UN speeches of 1991-2017. Slow calls take a fixed share of them.
- un10: ten copies of those. The other side runs only where it took under 0.2 s on un, or under
  three times polisemi's time, so this mean is of the closest races. `--thorough` runs all.
- tweets: 40,000 sentences cut short, with tags, links and emoji.
- long: the speeches of 1980 as one text, and nine short ones.
- ja, ru: 30,000 made-up sentences of Japanese or Russian, spliced from the Universal Declaration
  of Human Rights and place names.
- patterns: the speeches of 1985-1986, with a dictionary of 10,000 words, globs and phrases. Only
  calls that take a dictionary.

A ratio is the other side's time over polisemi's. It is left out where both take under 0.1 ms. The
other side is stopped after 30 s, which gives a bound such as ">25" that no mean counts. MB is what
the call adds at its peak; for R, to its process or its heap, whichever is more. "x10" is the growth
from un to un10, with the growth that a job needs where that is not 10.
"""

import json
import math
import re
import resource
import shutil
import statistics
import subprocess
import sys
import threading
from dataclasses import dataclass
from pathlib import Path

from benchmarks import corpora
from benchmarks.calls import Call, all_calls, all_objects, takes_seeds
from benchmarks.harness import Figures, Setup, program, table

_PATIENCE = 30  # the other side is stopped after this many seconds, and this many times ours
_MEMORY = 18 * 2**30  # bytes that a timer may take
_INSTANT = 1e-4  # seconds below which no one waits, and the timer says little
_STEADY = 0.02  # seconds, and in thousands the megabytes, below which growth is mostly noise


@dataclass
class Timing:
    """The figures of one call on one input, and those of the other side if it ran."""

    ours: Figures
    theirs: Figures | None = None

    @property
    def ratio(self) -> float | None:
        ours, theirs = self.ours["seconds"], (self.theirs or {}).get("seconds")
        return None if theirs is None or max(ours, theirs) < _INSTANT else theirs / ours

    @property
    def verdict(self) -> str:
        """The ratio, a bound on it if the other side was stopped, or "crash"."""
        end = (self.theirs or {}).get("gave up", _short(self.ratio))
        return end if isinstance(end, str) else f">{end / self.ours['seconds']:.0f}"


def run(setup: Setup) -> None:
    calls = [call for call in all_calls() if re.search(setup.only, call.name)]
    timings: dict[Call, dict[str, Timing]] = {call: {} for call in calls}
    faults: list[str] = []
    objects = all_objects()
    for name in setup.inputs:
        print(f"Timing on the input {name}", file=sys.stderr, flush=True)
        folder = setup.scratch / name
        corpora.write(name, setup.data, folder)
        chosen = [call for call in calls if name in call.inputs]
        if name == "patterns":  # whose texts are ordinary
            chosen = [call for call in chosen if takes_seeds(call.code, objects)]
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
    return once.theirs.get("seconds", math.inf) < max(0.2, 3 * once.ours["seconds"])


def _time(setup: Setup, folder: Path, calls: list[Call], beside: list[Call]) -> dict[Call, Timing]:
    in_r = {call: call.r for call in beside if call.r}
    peers = {call: call.peer.partition(": ")[2] for call in beside if call.peer}
    limits = {call.code: threading.TIMEOUT_MAX for call in calls}
    ours = timed_codes("timer.py", folder, setup.data, limits, [*in_r.values()])
    timings = {call: Timing(ours[call.code]) for call in calls}
    for script, codes in (("timer.R", in_r), ("timer.py", peers)):
        limits = {
            code: _PATIENCE * max(1, ours[call.code].get("seconds", 0))
            for call, code in codes.items()
        }
        theirs = timed_codes(script, folder, setup.data, limits, [])
        for call, code in codes.items():
            timings[call].theirs = theirs[code]
    return timings


def timed_codes(
    script: str, folder: Path, data: Path, limits: dict[str, float], for_r: list[str]
) -> dict[str, Figures]:
    """Run a timer on some codes. It starts afresh after one that crashes or passes its limit."""
    figures: dict[str, Figures] = {}
    tasks = folder / "tasks.json"
    while codes := [code for code in limits if code not in figures]:
        tasks.write_text(json.dumps({"codes": codes, "for_r": for_r}))
        command, watch = [*program(script), folder, data, tasks], None
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as timer:
            resource.prlimit(timer.pid, resource.RLIMIT_DATA, (_MEMORY, _MEMORY))
            for line in timer.stdout:
                if line == "timer: started\n":
                    watch = threading.Timer(limits[codes[0]], timer.kill)
                    watch.daemon = True
                    watch.start()
                elif line.startswith("timer: "):
                    figures[codes.pop(0)] = json.loads(line.removeprefix("timer: "))
                    watch = watch and watch.cancel()
        if timer.returncode and watch is None:
            sys.exit(f"{script} failed outside any timing, before {codes[:1]}")
        if timer.returncode:
            figures[codes[0]] = {"gave up": "crash" if watch.is_alive() else watch.interval}
            watch.cancel()
    return figures


def _fault(call: Call, timing: Timing) -> str:
    if "seconds" not in timing.ours:
        return timing.ours.get("error", "it crashed")
    if timing.theirs is None or "gave up" in timing.theirs:
        return ""
    if "error" in timing.theirs:
        return f"the other side failed: {timing.theirs['error']}"
    a, b = timing.ours["sizes"], timing.theirs["sizes"]
    same = len(a) == len(b) and all(
        map(lambda x, y: math.isclose(x, y, rel_tol=1e-6), a, b, strict=True)
    )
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
                *(t.verdict if (t := timings[call].get(name)) else "" for name in inputs),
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
    theirs = f"{timing.theirs['memory']:.0f}" if "memory" in (timing.theirs or {}) else ""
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
