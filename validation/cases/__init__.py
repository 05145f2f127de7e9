"""The cases, in one module for each group.

A module may have `CASES`, which are chains or grids of them; `ERRORS`, which both languages must
refuse; `DIFFERENCES`; and `HELPERS`, functions by name whose R versions are in its own .R file.
"""

import pkgutil
from functools import cache
from importlib import import_module
from typing import Any

from validation.chain import Call, expand, key

GROUPS = [module.name for module in pkgutil.iter_modules(__path__) if module.name != "inputs"]


def part(group: str, name: str) -> Any:
    """Return one of a group's lists, which is empty if the group has none."""
    return getattr(import_module(f"{__name__}.{group}"), name, [])


@cache
def chains(group: str, name: str) -> list[Call]:
    """Return a group's `CASES` or `ERRORS`, with the grids spelt out."""
    return list({key(c): c for grid in part(group, name) for c in expand(grid)}.values())


def cases(group: str) -> list[Call]:
    """Return the chains of a group on which we must agree with R."""
    return chains(group, "CASES") + chains(group, "ERRORS")


def all_chains(group: str) -> list[Call]:
    """Return the chains of a group that R has to answer."""
    pairs = ((case.chain, case.right) for case in part(group, "DIFFERENCES"))
    return cases(group) + [chain for pair in pairs for chain in pair if chain]
