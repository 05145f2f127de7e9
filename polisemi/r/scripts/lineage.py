"""Which of R's calls made a variable."""

from collections.abc import Collection

from polisemi.r.scripts.record import Record, Variable


def calls_behind(record: Record, variable: Variable, sound: Collection[int] = ()) -> list[int]:
    """Return the calls' places in the record, in order. The search stops at values in `sound`."""
    calls = record.calls[: variable.calls]
    # What base R computes, as in `sum(ntoken(toks))`, comes of the calls that its code names.
    named = {
        call.name: place
        for place, call in enumerate(calls)
        if call.name in variable.uses and call.file == variable.file and call.line >= variable.line
    }
    direct = calls and calls[-1].result == variable.value
    wanted, found = {variable.value}, []
    for place in reversed(range(len(calls))):
        call = calls[place]
        if call.result in wanted or (not direct and place in named.values()):
            found.append(place)
            wanted.discard(call.result or 0)
            wanted |= {a.value for a in call.arguments if a.value and a.value not in sound}
    return found[::-1]


def sources(record: Record, variable: Variable, calls: Collection[int]) -> list[Variable]:
    """Return the other variables that its code names, or that those calls were given."""
    held = {argument.holder for place in calls for argument in record.calls[place].arguments}
    names = held.union(variable.uses) - {variable.name}
    return [other for other in record.variables if other.name in names]
