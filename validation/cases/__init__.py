"""The cases, in one module for each group. A module's `CASES` are chains, or grids of them."""

from functools import cache
from importlib import import_module

from validation.cases.differences import DIFFERENCES
from validation.chain import Call, expand, key

GROUPS = (
    "corpus",
    "tokenizer",
    "tokens",
    "patterns",
    "dictionary",
    "dfm",
    "printing",
    "newsmap",
    "lda",
    "errors",
    "differences",
)


@cache
def cases(group: str) -> list[Call]:
    """Return the chains of a group on which we must equal R."""
    grids = import_module(f"{__name__}.{group}").CASES
    return list({key(chain): chain for grid in grids for chain in expand(grid)}.values())


def all_chains(group: str) -> list[Call]:
    """Return the chains of a group that R has to answer."""
    if group != "differences":
        return cases(group)
    return [chain for case in DIFFERENCES for chain in (case.chain, case.right) if chain]
