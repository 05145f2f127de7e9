"""The quanteda family, keyATM and stm for Python.

The public names are listed in `__init__.pyi`, and each loads its module on first use.
"""

import lazy_loader

from polisemi.version import __version__ as __version__

_load, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> object:
    if name not in __all__:
        from polisemi.interface.examples import how_to_load

        if advice := how_to_load(name):
            raise AttributeError(f'polisemi has no "{name}": {advice}')
    return _load(name)
