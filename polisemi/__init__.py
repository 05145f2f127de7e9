"""quanteda, seededlda and newsmap for Python.

The public names are listed in `__init__.pyi`, and each loads its module on first use.
"""

import lazy_loader

from polisemi.version import __version__ as __version__

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
