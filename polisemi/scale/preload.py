"""What the process from which local workers are forked imports. No other should import it."""

import gc
from importlib import import_module

gc.set_threshold(100_000)  # or the collector would go through the libraries again and again
# Dask would measure every message, to pickle a large one on another thread.
import_module("dask").config.set({"distributed.comm.offload": False})
for _name in "distributed", "polisemi.scale.verbs", "polisemi.compute.compiler":
    import_module(_name)
