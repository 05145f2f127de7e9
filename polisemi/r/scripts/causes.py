"""The likely cause of a variable's difference, from the strongest evidence that there is."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from polisemi.interface.messages import listing
from polisemi.models.base import Model
from polisemi.r.scripts import symptoms
from polisemi.r.scripts.code import PUBLIC, literal, variable
from polisemi.r.scripts.host import PortCall, noted
from polisemi.r.scripts.likeness import difference
from polisemi.r.scripts.lineage import calls_behind, sources
from polisemi.r.scripts.record import Call, Record, Variable
from polisemi.r.scripts.report import CheckedCall
from polisemi.rng.rstream import RStream

_READERS = re.compile(r"read[._A-Z].*|readtext|fread|vroom|scan|load|import|fromJSON")
_DRAWERS = re.compile(r"(slice_)?sample([._](int|n|frac))?|r(unif|norm|binom|pois|beta|gamma|exp)")
_POSITIONS = re.compile(r"which([.]m(in|ax))?|match|order|grep|max[.]col|seq_.*|as[.]integer")
_ASIDE = ("seed", "verbose", "threads", "rng")  # arguments that R's call says nothing of
_PEERS = 20  # other calls of a function in R that the port's are held against
_PASTED = 4  # statements that are shown to be pasted


@dataclass(frozen=True)
class Evidence:
    """What is known of the first variable that differs."""

    record: Record
    variable: Variable
    theirs: Any
    ours: Any
    equal: Collection[Variable]
    different: Collection[Variable]
    port_calls: Sequence[PortCall]
    replayed: Callable[[int], Sequence[CheckedCall]]  # gives at least so many of the first calls


def likely_cause(found: Evidence) -> str:
    """Return the cause, and where it helps, R's calls as they are written here."""
    places = calls_behind(found.record, found.variable, {v.value for v in found.equal})
    rows = found.replayed(places[-1] + 1) if places else ()
    steps = [(found.record.calls[place], rows[place]) for place in places]
    for call, row in steps:
        where = f"{call.name}() at line {call.line}"
        if row.verdict == "deliberate":
            return f"{where} differs from R's on purpose: {row.detail}"
        if row.verdict == "different":
            return f"polisemi differs from R on {where}, even with R's own arguments: {row.detail}"
        if row.verdict != "equal" and row.detail.startswith("R "):  # R cannot repeat it either
            return f"{where}: {row.detail}"
    cause = next(filter(None, _causes(found, places, steps)))
    return cause + _to_paste(steps)


def _causes(
    found: Evidence, places: list[int], steps: list[tuple[Call, CheckedCall]]
) -> Iterator[str]:
    record, made, theirs, ours = found.record, found.variable, found.theirs, found.ours
    calls = [call for call, _ in steps]
    inputs = sources(record, made, places)
    yield from (_other_arguments(record, call, found.port_calls) for call in calls)
    has_data = isinstance(theirs, Model) and isinstance(ours, Model) and theirs.data.features
    if has_data and (problem := difference(theirs.data, ours.data)):
        yield _left_out(calls, found.port_calls)
        yield f"it was fitted to other data ({problem})"
    yield symptoms.other_setting(theirs, ours)
    yield from (_other_draws(record, call, found.port_calls) for call in calls if call.before)
    if drawer := next(filter(_DRAWERS.fullmatch, made.uses), None):
        if made.seed is None:
            yield f"R's script has no set.seed() before {drawer}(), so R cannot repeat it either"
        yield f"R's {drawer}() draws at random: only ps.RStream({made.seed}) has the same numbers"

    taken = [c.arguments[0].value for c in calls if c.name in ("[", "[[") and c.arguments]
    taken += [other.value for other in inputs if {"[", "[["} & {*made.uses}]
    is_position = any(map(_POSITIONS.fullmatch, made.uses))
    yield symptoms.small_difference(theirs, ours)
    if symptoms.is_shifted(theirs, ours, map(record.value, filter(None, taken))) or (
        is_position and symptoms.is_one_less(theirs, ours)
    ):
        yield "it is shifted by one position: R counts from 1 and Python from 0"

    for other in (made, *(other for other in inputs if other not in found.equal)):
        if reader := next(filter(_READERS.fullmatch, other.uses), None):
            doubt = "already differs" if other is made else "may already differ"
            yield (
                f"what {reader}() read at line {other.line} {doubt}: check the port's file, its "
                "encoding, its column types and its missing values"
            )
    yield _left_out(calls, found.port_calls)
    for other in inputs:
        if other in found.different:
            yield f"it is made from {other.name}, which differs too"
    if record.error:
        yield "R stopped early, and the port may have gone on to change it"
    for call, row in steps:
        if row.verdict in ("not ported", "not checkable"):
            yield f"{call.name}() at line {call.line} is {row.verdict}: {row.detail}"
    if calls and calls[-1].result == made.value:
        these = "that call" if len(calls) == 1 else "the calls that made it"
        yield f"polisemi equals R on {these}, so the port's arguments differ"
    used = ", ".join(f"{name}()" for name in dict.fromkeys(call.name for call in calls))
    yield (f"polisemi equals R on {used}" if calls else "no ported function made it") + (
        ": compare the port's own code with that line"
    )


def _to_paste(steps: list[tuple[Call, CheckedCall]]) -> str:
    """Join the statements. A call within a pipe is already a part of the next one's text."""
    rows = [row for i, (call, row) in enumerate(steps, 1) if call.target or i == len(steps)]
    rows = [row for row in rows if row.python][-_PASTED:]
    code = "; ".join(row.python.replace("\n", "; ") for row in rows)
    notes = "; ".join(dict.fromkeys(note for row in rows for note in row.notes if " is " in note))
    return f". R's code in Python: {code}{f'  # {notes}' if notes else ''}" if code else ""


def _namesakes(call: Call, port_calls: Sequence[PortCall]) -> list[PortCall]:
    return [other for other in port_calls if other.name == variable(call.name)]


def _other_arguments(record: Record, call: Call, port_calls: Sequence[PortCall]) -> str:
    """Name an argument in which the port's call differs, if none of its calls is like R's."""
    candidates = _namesakes(call, port_calls)
    found = [(list(_mismatches(record, call, other)), other) for other in candidates]
    if not found or not all(problems for problems, _ in found):
        return ""
    # One that is like another of R's calls is the port of that one.
    peers = [c for c in record.calls if c.name == call.name and c is not call][:_PEERS]
    free = [
        (problems, other)
        for problems, other in found
        if all(any(_mismatches(record, peer, other)) for peer in peers)
    ]
    if not free:
        return f"the port has no {variable(call.name)}() like R's at line {call.line}"
    problems, other = min(free, key=lambda pair: len(pair[0]))
    return f"{other.name}() ({other.place}) has {', and '.join(problems[:2])}"


def _mismatches(record: Record, call: Call, other: PortCall) -> Iterator[str]:
    subject = next(iter(other.defaults), "")
    names = [variable(argument.name) if argument.name else "" for argument in call.arguments]
    free = (key for key in other.defaults if key != subject and key not in names)
    theirs: dict[str, Any] = {
        name or next(free, ""): ... if argument.docvars or not argument.value else argument.value
        for name, argument in zip(names[1:], call.arguments[1:], strict=True)
    }
    for key in other.defaults | other.given:
        if key == subject or key in _ASIDE:
            continue
        default = other.defaults.get(key, ...)
        number, right = theirs.get(key), other.given.get(key, default)
        if number is ... or right is ... or (number is None and key not in other.given):
            continue
        left = default if number is None else noted(record.value(number))
        is_short = isinstance(left, str) and key != "pattern" and str(right).startswith(left)
        if left is ... or left == right or is_short:
            continue
        yield _mismatch(key, left, right, is_default=number is None)


def _mismatch(key: str, left: Any, right: Any, *, is_default: bool) -> str:
    if isinstance(left, list) and isinstance(right, list) and len(left) + len(right) > 8:
        lacking = [item for item in left if item not in right]
        extra = [item for item in right if item not in left]
        parts = {"without R's": lacking, "with the extra": extra}
        told = " and ".join(f"{text} {listing(items, 3)}" for text, items in parts.items() if items)
        return f"a {key} {told or 'in another order'}"
    ours, theirs = (code.text if (code := literal(x, 8)) else "[...]" for x in (right, left))
    return f"{key}={ours} where R has {'the default' if is_default else f'{key}={theirs}'}"


def _other_draws(record: Record, call: Call, port_calls: Sequence[PortCall]) -> str:
    """Say how the port's stream is not where R's was."""
    given = {argument.name: argument.value for argument in call.arguments}
    options = record.value(given["options"]) if given.get("options") else None  # keyATM's
    if "seed" in given or (isinstance(options, dict) and "seed" in options):
        return ""
    if call.name == "stm" and "init.type" not in given:  # whose default start uses no draws
        return ""
    if call.seed is None:
        return (
            f"R's script has no set.seed() before {call.name}() at line {call.line}, so R cannot "
            "repeat it either: add one, and give the port the same seed"
        )
    candidates = [other for other in _namesakes(call, port_calls) if "seed" in other.defaults]
    peers = [peer for peer in record.calls if peer.name == call.name]
    if len(peers) == len(candidates):
        candidates = [one for one, peer in zip(candidates, peers, strict=True) if peer is call]
    if not candidates or any(_starts_at(record, call, _seed(one)) for one in candidates):
        return ""
    drawn = [peer for peer in peers if peer.before][:_PEERS]
    other = min(candidates, key=lambda one: any(_starts_at(record, c, _seed(one)) for c in drawn))
    seed, where = _seed(other), f"{other.name}() ({other.place})"
    if seed is ...:
        return ""
    drew = f"R drew at random after set.seed({call.seed})"
    if seed is None:
        return f"{drew}, and {where} has no seed"
    if not isinstance(seed, RStream) and seed != call.seed:
        return f"{drew}, and {where} has seed={seed}"
    if _starts_at(record, call, call.seed):
        return f"{drew}, and the stream of {where} has another seed or has been drawn from"
    return (
        f"R's stream had moved on since set.seed({call.seed}), and that of {where} is elsewhere: "
        f"make one stream = ps.RStream({call.seed}), and pass it to each draw in R's order"
    )


def _seed(call: PortCall) -> Any:
    return call.given.get("seed")


def _starts_at(record: Record, call: Call, seed: Any) -> bool:
    if not isinstance(seed, int | float | RStream):
        return False
    stream = seed if isinstance(seed, RStream) else RStream(int(seed))
    return np.array_equal(stream.state, record.stream_state(call.before or 0))


def _left_out(calls: list[Call], port_calls: Sequence[PortCall]) -> str:
    """Name a verb that R calls, and the port never does."""
    for call in calls:
        name = variable(call.name)
        is_verb = name in PUBLIC and name.startswith(("corpus_", "tokens_", "dfm_", "fcm_"))
        if is_verb and not _namesakes(call, port_calls):
            return f"R calls {name}() at line {call.line}, and the port never does"
    return ""
