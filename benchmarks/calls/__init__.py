"""The calls that the suite `everything` times, with one module for each area.

A module has `CALLS`, and may have `OBJECTS`: names, and the Python code that makes each when a
call first needs it. That code and the calls can also use polisemi's public names, `pd`, `np`,
the functions of any of these modules, and:

    name    the input's name in `corpora.INPUTS`
    folder  a scratch folder, which has the input's speeches.parquet and seeds.yml
    data    the folder of real data
    run     runs a command, and counts its peak memory

R gets the objects that its code names as RDS files, and `folder` and `data` as strings.
"""

import re
from dataclasses import dataclass, replace
from importlib import import_module
from pkgutil import iter_modules
from types import ModuleType

from benchmarks.corpora import INPUTS


@dataclass(frozen=True)
class Call:
    """Python code to time, and what it is timed beside, if anything."""

    code: str
    r: str = ""  # of several statements, only the last is timed
    peer: str = ""  # Python code, written "library: code"
    label: str = ""  # shown in place of long code
    agrees: bool = True  # False if the other side draws other numbers, or has no result
    power: float = 1  # the job's work grows with this power of the input
    inputs: tuple[str, ...] = tuple(INPUTS)

    @property
    def name(self) -> str:
        return self.label or self.code


def beside_r(lines: str, **options: object) -> list[Call]:
    """Return a call for each line, which both languages can run. R sets the seed beforehand."""
    return [
        Call(code, r=code.replace(", seed=1", ""), **options)
        for code in map(str.strip, lines.strip().splitlines())
    ]


def alone(lines: str, **options: object) -> list[Call]:
    """Return a call for each line, with nothing to time it beside."""
    return [Call(code, **options) for code in map(str.strip, lines.strip().splitlines())]


def with_library(package: str, calls: list[Call]) -> list[Call]:
    """Have R attach a package before each of these calls."""
    attach = f"suppressPackageStartupMessages(library({package}))"
    return [replace(call, r=call.r and f"{attach}; {call.r}") for call in calls]


def areas() -> list[ModuleType]:
    return [import_module(f"{__name__}.{area.name}") for area in iter_modules(__path__)]


def all_calls() -> list[Call]:
    return [call for area in areas() for call in area.CALLS]


def all_objects() -> dict[str, str]:
    return {name: code for area in areas() for name, code in vars(area).get("OBJECTS", {}).items()}


def names_in(code: str) -> list[str]:
    """List the words of some code, apart from strings, attributes and the names of arguments."""
    return re.findall(r"(?<![\w.$])\w+\b(?! ?=[^=])", re.sub(r"\"[^\"]*\"|'[^']*'", "", code))


def takes_seeds(code: str, objects: dict[str, str]) -> bool:
    """Tell whether some code, or an object that it needs, reads the input's dictionary."""
    needed = (objects[name] for name in names_in(code) if name in objects)
    return "seeds" in code or any(takes_seeds(other, objects) for other in needed)
