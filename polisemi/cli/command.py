"""The decorator of every command."""

import functools
import inspect
from collections.abc import Callable
from dataclasses import is_dataclass
from typing import Any

from polisemi.cli.advice import advice_as_options, flag


def command(function: Callable[..., None]) -> Callable[..., None]:
    """Make a command show progress and word its advice as options.

    A keyword argument whose type derives from `Options` becomes one option for each of its fields.
    """
    signature = inspect.signature(function)
    own = signature.parameters.values()
    kinds: dict[str, Any] = {p.name: p.annotation for p in own if is_dataclass(p.annotation)}
    groups = {name: inspect.signature(kind) for name, kind in kinds.items()}
    parameters = [
        part
        for p in own
        for part in (groups[p.name].parameters.values() if p.name in groups else [p])
    ]
    flags = {p.name: flag(p.name) for p in parameters if p.name != "source"}
    flags["unique_docnames=False"] = "--unit rows"

    @functools.wraps(function)
    def run(**options: Any) -> None:
        from polisemi.interface.progress import insist_on_progress

        for name, group in groups.items():
            options[name] = kinds[name](**{field: options.pop(field) for field in group.parameters})
        with insist_on_progress(), advice_as_options(flags):
            function(**options)

    vars(run)["__signature__"] = signature.replace(parameters=parameters)
    run.__annotations__ = {p.name: p.annotation for p in parameters}
    return run
