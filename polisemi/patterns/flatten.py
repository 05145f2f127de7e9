"""flatten_dictionary()."""

from dataclasses import replace

from polisemi.interface.calls import public
from polisemi.interface.types import Levels
from polisemi.patterns.dictionary import Dictionary, check_dictionary
from polisemi.patterns.entries import parse


@public
def flatten_dictionary(dictionary: Dictionary, levels: Levels = None) -> Dictionary:
    """Return the dictionary with one level of keys, joined with dots. R: `flatten_dictionary()`.

    Args:
        dictionary: A Dictionary.
        levels: The levels of keys to keep, from 1. By default all.

    >>> nested = ps.dictionary({"economy": {"tax": "levy", "trade": "tariff*"}})
    >>> list(ps.flatten_dictionary(nested))
    ['economy.tax', 'economy.trade']
    """
    root = parse(check_dictionary(dictionary).flat(levels))
    return replace(dictionary, root=root).with_meta({})
