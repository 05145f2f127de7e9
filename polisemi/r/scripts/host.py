"""The process in which a port runs, and the files that it leaves for the comparison."""

import ast
import builtins
import dataclasses
import inspect
import linecache
import os
import pickle
import sys
import traceback
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, KeysView, Mapping, Sequence, ValuesView
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from polisemi.interface.calls import WATCHERS
from polisemi.r.scripts.notebooks import Cell
from polisemi.rng.rstream import RStream

TASK, OUTCOME = "task", "outcome"

# Whose objects can be compared. To load any other would import the port's modules in the caller.
_KNOWN = """builtins collections copyreg datetime dateutil decimal numpy pandas pathlib polisemi
    pyarrow pytz scipy zoneinfo""".split()  # noqa: SIM905
_REPEATS = 50  # calls of one function on one line that are noted
_LONGEST = 10_000  # items of an argument that is noted


@dataclass(frozen=True)
class PortCall:
    """A call of a public function, with those of its arguments that are plain values."""

    name: str
    place: str
    given: dict[str, Any]  # `...` stands for any other value
    defaults: dict[str, Any]


@dataclass
class Outcome:
    """What came of running a port."""

    variables: dict[str, Path] = field(default_factory=dict)
    obstacles: dict[str, str] = field(default_factory=dict)  # why a variable cannot be compared
    calls: list[PortCall] = field(default_factory=list)
    error: str = ""
    place: str = ""  # at which it stopped
    unfinished: set[str] = field(default_factory=set)  # variables that it had yet to change


def place(file: str, line: int) -> str:
    """Say where a line is, in either language."""
    return f"{Path(file).name}, line {line}"


def main(folder: str) -> None:
    """Run the port as the main program, and save what it made."""
    path, cells, names = pickle.loads(Path(folder, TASK).read_bytes())
    module = sys.modules["__main__"] = ModuleType("__main__")
    space, process = vars(module), os.getpid()
    sys.argv[:] = [str(path)]
    sys.path.insert(0, str(path.resolve().parent))
    if path.suffix.lower() == ".py":
        space["__file__"] = str(path)
    else:
        os.chdir(path.parent)
        vars(builtins)["display"] = lambda *values, **options: print(*values, sep="\n")
    outcome = run_cells(cells, space)
    if os.getpid() == process:
        save_variables(space, names, Path(folder), outcome)
        Path(folder, OUTCOME).write_bytes(pickle.dumps(outcome))


def save_variables(
    space: dict[str, Any], names: Iterable[str], folder: Path, outcome: Outcome
) -> None:
    """Write a file for each of these variables, or note why there is none."""
    for name in names:
        if name not in space or isinstance(space[name], ModuleType) or callable(space[name]):
            continue
        if name in outcome.unfinished:
            outcome.obstacles[name] = "the port stopped before it had finished with it"
            continue
        file = folder / str(len(outcome.variables))
        try:
            with file.open("wb") as stream:
                _Saver(stream).dump(_plain(space[name]))
            outcome.variables[name] = file
        except Exception as error:
            outcome.obstacles[name] = str(error)


def run_cells(cells: Sequence[Cell], space: dict[str, Any]) -> Outcome:
    """Run each cell among the variables of `space`, and note the calls of public functions."""
    outcome = Outcome()
    WATCHERS.append(watcher := _watcher(space, outcome.calls))
    for number, cell in enumerate(cells):
        try:
            _run(cell, space)
        except BaseException as error:
            line = _shown(error, space)
            if cell.may_fail and isinstance(error, Exception):
                continue
            left = [part for part in _statements([cell]) if (part.end_lineno or 0) >= line]
            left += _statements(cells[number + 1 :])
            if isinstance(error, SystemExit) and not error.code and len(left) <= 1:
                break
            outcome.place, outcome.error = place(cell.file, line), _worded(error)
            outcome.unfinished = {name for statement in left for name in _changed(statement)}
            break
    WATCHERS.remove(watcher)
    return outcome


def _run(cell: Cell, space: dict[str, Any]) -> None:
    if not Path(cell.file).is_absolute():
        linecache.cache[cell.file] = len(cell.code), None, cell.code.splitlines(True), cell.file
    flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT * ("__file__" not in space)
    if waiting := eval(compile(cell.code, cell.file, "exec", flags, dont_inherit=True), space):
        import asyncio

        asyncio.run(waiting)


def _shown(error: BaseException, space: dict[str, Any]) -> int:
    """Print an error as Python would, and return the line of its statement in the port."""
    step = error.__traceback__
    while step and step.tb_frame.f_globals is not space:
        step = step.tb_next
    if not isinstance(error, SystemExit):
        traceback.print_exception(type(error), error, step)
    return step.tb_lineno if step else getattr(error, "lineno", None) or 1


def _worded(error: BaseException) -> str:
    if isinstance(error, SystemExit):
        return f"it called sys.exit({'' if error.code is None else repr(error.code)})"
    return f"{type(error).__name__}: {error}"


def _statements(cells: Sequence[Cell]) -> Iterator[ast.stmt]:
    for cell in cells:
        with suppress(SyntaxError):
            yield from ast.parse(cell.code).body


def _changed(node: ast.AST) -> Iterator[str]:
    """Yield the global variables that a statement assigns to, or calls a method of for effect."""
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef | ast.comprehension):
        return
    target: Any = node if isinstance(getattr(node, "ctx", None), ast.Store) else None
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
        target = node.value.func
    while isinstance(target, ast.Attribute | ast.Subscript):
        target = target.value
    if isinstance(target, ast.Name):
        yield target.id
    for child in ast.iter_child_nodes(node):
        yield from _changed(child)


def _watcher(space: dict[str, Any], calls: list[PortCall]) -> Callable[..., None]:
    seen: Counter[tuple[str, str]] = Counter()

    def watch(name: str, function: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
        own = port = sys._getframe(1)
        while port.f_globals is not space:
            if not port.f_back or port.f_back.f_code is own.f_code:
                return  # one public function calls another
            port = port.f_back
        key = name, place(port.f_code.co_filename, port.f_lineno)
        seen[key] += 1
        if seen[key] <= _REPEATS:
            parameters = inspect.signature(function).parameters.values()
            slots = [p.name for p in parameters if p.kind <= p.POSITIONAL_OR_KEYWORD]
            given = dict(zip(slots, args, strict=False)) | kwargs
            defaults = {p.name: noted(p.default) for p in parameters}
            calls.append(PortCall(*key, {k: noted(v) for k, v in given.items()}, defaults))

    return watch


def noted(value: Any) -> Any:
    """Return an argument as a single value, a list of those, a stream as it is now, or `...`."""
    if isinstance(value, RStream):
        return value.copy()
    if isinstance(value, np.generic) or (isinstance(value, np.ndarray) and value.size <= _LONGEST):
        value = value.tolist()
    if isinstance(value, list | tuple | range) and len(value) <= _LONGEST:
        items = [noted(item) for item in value]
        return ... if ... in items else items[0] if len(items) == 1 else items
    return value if type(value) in (type(None), bool, int, float, str) else ...


def _plain(value: Any) -> Any:
    """Bring a value into memory, and out of the port's own containers."""
    library = type(value).__module__.partition(".")[0]
    if library in ("dask", "polisemi") and hasattr(type(value), "compute"):
        return value.compute()
    if library == "polars":
        return value.to_pandas()
    if isinstance(value, tuple) and hasattr(value, "_asdict"):
        value = value._asdict()
    elif library == "__main__" and dataclasses.is_dataclass(value):
        value = {item.name: getattr(value, item.name) for item in dataclasses.fields(value)}
    if isinstance(value, Mapping) and library != "polisemi":
        return {key: _plain(item) for key, item in value.items()}
    return list(value) if isinstance(value, KeysView | ValuesView) else value


class _Saver(pickle.Pickler):
    def reducer_override(self, obj: Any) -> Any:
        named = obj if isinstance(obj, type) or inspect.isroutine(obj) else type(obj)
        if (getattr(named, "__module__", None) or "builtins").partition(".")[0] not in _KNOWN:
            raise TypeError(f"Python's {named.__name__} has no counterpart in R")
        return NotImplemented
