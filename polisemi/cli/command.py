"""The decorator of every command."""

import functools
import inspect
from collections.abc import Callable
from typing import Any

from polisemi.cli.advice import advice_as_options, flag
from polisemi.cli.inputs import Reading


def command(function: Callable[..., None]) -> Callable[..., None]:
    """Make a command show progress, word its advice as options, and expand `reading: Reading`.

    That keyword argument becomes one option for each of its fields.
    """
    signature = inspect.signature(function)
    own = [p for p in signature.parameters.values() if p.annotation is not Reading]
    shared = inspect.signature(Reading).parameters if len(own) < len(signature.parameters) else {}
    parameters = [*own, *(p.replace(kind=p.KEYWORD_ONLY) for p in shared.values())]
    flags = {p.name: flag(p.name) for p in parameters if p.name != "source"}
    flags["unique_docnames=False"] = "--unit rows"

    @functools.wraps(function)
    def run(**options: Any) -> None:
        from polisemi.interface.progress import insist_on_progress

        if shared:
            options["reading"] = Reading(**{name: options.pop(name) for name in shared})
        with insist_on_progress(), advice_as_options(flags):
            function(**options)

    vars(run)["__signature__"] = signature.replace(parameters=parameters)
    run.__annotations__ = {p.name: p.annotation for p in parameters}
    return run
