"""The `polisemi` command. Commands load the library only once they run, so help is quick."""

import atexit
import gc
import sys
import warnings
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from polisemi.cli.classify import classify
from polisemi.cli.doctor import doctor
from polisemi.cli.evaluate import evaluate
from polisemi.cli.findings import sample, shares
from polisemi.cli.label import label
from polisemi.cli.lattice import lattice
from polisemi.cli.scale import scale
from polisemi.cli.seeds import seeds
from polisemi.cli.spectrum import spectrum
from polisemi.cli.topics import topics
from polisemi.cli.verify import verify
from polisemi.interface.old_pandas import as_on_pandas_3
from polisemi.version import __version__

_COMMANDS: list[Callable[..., None]] = [
    classify,
    seeds,
    sample,
    evaluate,
    shares,
    scale,
    topics,
    label,
    spectrum,
    lattice,
    verify,
]
_DRAWING = ("shares", "scale", "topics", "label", "spectrum", "lattice")  # nearly always


class _Command(TyperCommand):
    def get_params(self, ctx: Any) -> list[Any]:
        return _plain_flags(super().get_params(ctx))


class _Group(TyperGroup):
    def get_params(self, ctx: Any) -> list[Any]:
        return _plain_flags(super().get_params(ctx))


def _plain_flags(parameters: list[Any]) -> list[Any]:
    """Keep the help from showing `<bool>` after a flag, as if it took a value."""
    for parameter in parameters:
        if getattr(parameter, "is_flag", False):
            parameter.metavar = ""
    return parameters


app = typer.Typer(
    cls=_Group, add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False
)
for _command in _COMMANDS:
    app.command(cls=_Command, no_args_is_help=True)(as_on_pandas_3(_command))
app.command(cls=_Command)(doctor)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"polisemi {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Analyse political texts, with the numbers of R's quanteda family, keyATM and stm."""


def _show_warning(message: Warning | str, *_: Any, **__: Any) -> None:
    print(f"Warning: {message}", file=sys.stderr)


def _head_start(words: list[str]) -> AbstractContextManager[None]:
    """Let a spare core start the renderer while a command that draws charts loads and works."""
    if len(words) < 2 or words[0] not in _DRAWING or "--help" in words:
        return nullcontext()
    from polisemi.compute.threads import thread_count
    from polisemi.plots.engine import started_early

    return started_early() if thread_count() > 1 else nullcontext()


def main(arguments: list[str] | None = None) -> None:
    """Run a command. Bad input gives one line on standard error, and exit status 1."""
    if arguments is None:  # the process is ours
        # Most objects are the libraries' own and last to the end, so looking for garbage among
        # them, while they load and again at exit, would take a quarter of a short run.
        gc.set_threshold(100_000)
        atexit.register(gc.freeze)
    if reconfigure := getattr(sys.stdout, "reconfigure", None):
        reconfigure(errors="backslashreplace")  # terms may not fit the console's encoding
    with warnings.catch_warnings():
        warnings.showwarning = _show_warning
        warnings.simplefilter("default", UserWarning)
        try:
            with _head_start(sys.argv[1:] if arguments is None else []):
                # Commands match wildcards themselves, and `tax*` in an option is no name of files.
                app(arguments, prog_name="polisemi", windows_expand_args=False)
        except (ValueError, TypeError, OSError, ImportError) as error:
            print(f"Error: {error}", file=sys.stderr)
            raise SystemExit(1) from None
