"""Runs `polisemi classify`, and prints how long its report took, imports included."""

import importlib
import json
import sys
import time
from typing import Any
from unittest import mock

from polisemi.cli import main

importlib.import_module("polisemi.methods.seeds.classify")
started = time.perf_counter()
module = importlib.import_module("polisemi.plots.report.classification")
spent = [time.perf_counter() - started]
report = module.report_classification


def timed(*args: Any, **options: Any) -> Any:
    started = time.perf_counter()
    page = report(*args, **options)
    spent.append(time.perf_counter() - started)
    return page


sys.argv.insert(1, "classify")
with mock.patch.object(module, "report_classification", timed):
    try:
        main()
    except SystemExit as stop:
        if stop.code:
            raise
loading, making = spent
print(json.dumps({"report": loading + making}))
