"""Reading what the recorder wrote. `recorder/store.R` describes the file."""

import functools
import io
import struct
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any

import numpy as np

from polisemi.compute.arrays import Positions
from polisemi.interface.messages import arg, worded
from polisemi.models.formula.language import Expression
from polisemi.r.format import container
from polisemi.r.format.nodes import MAX_DEPTH, InvalidData, Node, Type
from polisemi.r.format.source import MAX_BYTES
from polisemi.r.mapping import decode
from polisemi.r.mapping.formulas import to_expression
from polisemi.r.mapping.layout import remembering_columns
from polisemi.r.mapping.models import with_formulas

SCRIPTS = (".r", ".rmd", ".qmd", ".ipynb")
_HEADING = b"polisemi record "
_FIRST_LINE = _HEADING + b"1\n"
_ENTRY = struct.Struct("<cd")
_KEPT = 6  # decoded values: a result is the next call's argument, and may be large
_MOST_PARTS = 1_000_000


@dataclass(frozen=True)
class Argument:
    """An argument of a call in R. Values are numbers in the record."""

    name: str  # "" if it went by position into R's dots
    value: int | None = None  # None if it was left empty, as in `x[, 1]`
    code: Expression | None = None  # None for a constant
    text: str = ""
    package: str = ""  # of a function or a data set
    docvars: list[str] | None = None  # those that it names, if R evaluates it among them
    failed: bool = False  # R could not evaluate it among them
    contents: int | None = None  # of the file that it names
    holder: str = ""  # a global variable that had this value


@dataclass(frozen=True)
class Call:
    """One call that a script made."""

    name: str
    package: str
    file: str
    line: int
    arguments: tuple[Argument, ...]
    count: int  # of its arguments, with the empty ones
    seconds: float
    settings: int
    result: int | None = None  # None if it failed, or drew a plot
    error: str | None = None
    seed: int | None = None  # what set.seed() was last given
    before: int | None = None  # `.Random.seed`, if the call drew from it
    after: int | None = None
    lists: Mapping[str, int] | None = None  # R's syllables and familiar words, where it used them
    target: str = ""  # the global variable that the result went to


@dataclass(frozen=True)
class Variable:
    """A global variable at the script's end, with where it got that value."""

    name: str
    value: int
    file: str
    line: int
    calls: int  # how many had been made by then
    uses: list[str] = field(default_factory=list)  # the functions and variables in its code
    seed: int | None = None  # what set.seed() was last given
    counts: bool = False  # whether it is a loop's counter


@dataclass
class Record:
    """The events of one run of a script. Values are read from the file when they are asked for."""

    path: Path
    script: str = ""
    version: str = ""
    platform: str = ""
    encoding: str = "UTF-8"
    icu: str | None = None
    packages: dict[str, str] = field(default_factory=dict)
    calls: list[Call] = field(default_factory=list)
    variables: list[Variable] = field(default_factory=list)  # in the order in which R made them
    error: str | None = "the record ends early: R crashed or was stopped, or the file is cut short"
    file: str | None = None  # in which the script ended, and at which line
    line: int | None = None
    forked: bool = False  # whether other processes made calls, which are not recorded

    def __post_init__(self) -> None:
        self._places: list[tuple[bytes, int, int]] = []
        self._holders: dict[str, int | None] = {}
        self.value = functools.lru_cache(_KEPT)(self._value)
        for letter, start, size in _entries(self.path):
            if letter != b"E":
                self._places.append((letter, start, size))
                continue
            try:
                self._take(_plain(self._load(start, size)))
            except (InvalidData, LookupError, TypeError, AttributeError, RecursionError) as error:
                raise ValueError(f"cannot read {self.path}: it is damaged ({error})") from None

    def _take(self, event: dict[str, Any]) -> None:
        match event.pop("event"):
            case "start" | "end":
                own = {item.name for item in fields(self)} - {"path"}
                self.error = event.get("error", self.error)
                vars(self).update({key: event[key] for key in own & event.keys()})
            case "package":
                self.packages[event["name"]] = event["version"]
            case "variable":
                self.variables.append(Variable(**event))
            case "assigned":
                name, value = event["name"], event["value"]
                self._holders.pop(name, None)
                self._holders[name] = value
                last = self.calls[-1] if self.calls else None
                if last and value and last.result == value and not last.target:
                    self.calls[-1] = replace(last, target=name)
            case "call":
                holders = {value: name for name, value in self._holders.items() if value}
                event["arguments"] = tuple(
                    Argument(**given, holder=holders.get(given.get("value"), ""))
                    for given in event["arguments"]
                )
                self.calls.append(Call(**event))

    def _value(self, number: int) -> Any:
        try:
            with remembering_columns():
                return with_formulas(decode(self.node(number)))
        except RecursionError:
            raise InvalidData(f"it nests deeper than {MAX_DEPTH} levels") from None

    def node(self, number: int) -> Node:
        """Return a value in R's own form."""
        left = {"parts": _MOST_PARTS, "bytes": MAX_BYTES}

        def whole(number: int, below: int) -> Node:
            if not 0 < number < below:
                raise InvalidData("it is damaged (a value is missing)")
            letter, start, size = self._places[number - 1]
            left["parts"] -= 1
            left["bytes"] -= size
            if min(left.values()) < 0:
                raise InvalidData("it is damaged (a value has too many parts)")
            node = self._load(start, size)
            if letter != b"P":
                return node
            parts = _plain(node)
            if "data" in parts:
                node = whole(parts["data"], number)
            elif "items" in parts:
                node = Node(Type.LIST, [whole(item, number) for item in parts["items"]])
            else:
                node = Node(Type.S4)
            attributes = {name: whole(item, number) for name, item in parts["attributes"].items()}
            return replace(node, attributes=attributes, is_s4=parts["s4"])

        return whole(number, len(self._places) + 1)

    def stream_state(self, number: int) -> Positions:
        """Return a recorded `.Random.seed` as an `RStream` has its state."""
        return np.asarray(self.node(number).value[1:].astype(np.uint32), np.int64)

    def _load(self, start: int, size: int) -> Node:
        with self.path.open("rb") as stream:
            stream.seek(start)
            packed = io.BytesIO(stream.read(size))
        # The C locale says nothing of bytes above 127.
        encoding = "utf-8" if self.encoding in ("ANSI_X3.4-1968", "US-ASCII") else self.encoding
        return container.load(packed, workspace=False, encoding=encoding)


def is_script(path: Path) -> bool:
    """Tell a script or a record from a saved model."""
    if path.suffix.lower() == ".py":
        raise ValueError(worded(t"name the R script first, and {path} as {arg('against', ...)}"))
    return path.is_file() and (path.suffix.lower() in (*SCRIPTS, ".record") or is_record(path))


def is_record(path: Path) -> bool:
    """Tell a record by its first bytes, whatever its name."""
    with path.open("rb") as stream:
        return stream.read(len(_HEADING)) == _HEADING


def _entries(path: Path) -> Iterator[tuple[bytes, int, int]]:
    """Yield each whole entry's letter, start and size."""
    end = path.stat().st_size
    with path.open("rb") as stream:
        if (first := stream.readline(100)) != _FIRST_LINE:
            reason = "it was not written by polisemi::record() or `polisemi verify --record`"
            later = "it was written by a later release: upgrade polisemi"
            raise ValueError(
                f"cannot read {path}: {later if first.startswith(_HEADING) else reason}"
            )
        while len(head := stream.read(_ENTRY.size)) == _ENTRY.size:
            letter, size = _ENTRY.unpack(head)
            if not 0 <= size <= end - (start := stream.tell()):
                return
            yield letter, start, int(size)
            stream.seek(start + int(size))


def _plain(node: Node) -> Any:
    """Return an event's dicts, lists and single values, which `decode` is too thorough for."""
    if node.type is Type.LIST:
        named: Mapping[str, Node] | None = node.fields()
        items = named.items() if named else ()
        return {key: _plain(item) for key, item in items} or list(map(_plain, node.value))
    if node.type in (Type.SYMBOL, Type.CALL):
        return to_expression(node)
    return decode(node)
