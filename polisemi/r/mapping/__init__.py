"""Between R's nodes and Python's objects. docs/r-files.md gives the mapping.

Each module registers its kinds of object with `values`.
"""

from polisemi.r.mapping import frames, matrices, models, proximities, quanteda, saved  # noqa: F401
from polisemi.r.mapping.values import decode, encode

__all__ = ["decode", "encode"]
