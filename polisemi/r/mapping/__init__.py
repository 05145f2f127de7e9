"""Between R's nodes and Python's objects. docs/r-files.md gives the mapping.

Each module registers its kinds of object with `values`.
"""

from polisemi.r.mapping import (  # noqa: F401
    frames,
    matrix_classes,
    models,
    proximities,
    quanteda,
    results,
    saved,
)
from polisemi.r.mapping.values import decode, encode

__all__ = ["decode", "encode"]
