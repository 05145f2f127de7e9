"""The Python end of the R package in r-bridge/.

R's values arrive as bytearrays from `serialize()`, and go back the same way. Anything else is a
Python object that R holds a reference to.
"""

import inspect
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from keyword import iskeyword
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

import polisemi
from polisemi.compute.arrays import Floats
from polisemi.interface.calls import dispatch
from polisemi.interface.messages import suggestion
from polisemi.r.files import serialize, unserialize
from polisemi.r.format.nodes import NULL, Node
from polisemi.r.mapping.models import with_formulas
from polisemi.r.mapping.values import unpatched
from polisemi.rng.rstream import RStream

Draws = dict[str, Any]  # see lend_stream() in r-bridge/R/random.R


def receive(value: Any) -> Any:
    """Return the Python form of what R sent. A formula becomes the string that functions take."""
    return with_formulas(unserialize(bytes(value)) if isinstance(value, bytearray) else value)


def send(value: Any) -> Any:
    """Return a value's bytes for R, or the value itself if it has no R form."""
    if unpatched.dispatch(type(value)) is unpatched.dispatch(object):
        return value
    return bytearray(serialize(value))


def local_rng(sample: bytearray) -> str | None:
    """Return the `rng=` that repeats this fit of R's, if there is one."""
    from polisemi.r.installation import matching_rng  # which loads the sampler

    return matching_rng(receive(sample))


class Request:
    """A call of a public function from R, which reads the attributes after each step.

    Attributes:
        wanted: Which of "seed" and "rng" the function takes, and the user left to the session.
        value: The result, as from `send`.
        state: Where R's default generator stands after the call, if the function draws.
        error: The message, if the input was bad.
        warnings: The messages of the warnings.
    """

    def __init__(self, name: str, values: list[Any], keys: list[str]) -> None:
        """Read the arguments. Those passed by position have the key ""."""
        self.wanted: list[str] = []
        self.value: Any = None
        self.state: bytearray | None = None
        self.error: str | None = None
        self.warnings: list[str] = []
        with self._reporting():
            self._function = _public(name.replace(".", "_"))
            given = list(zip(keys, map(receive, values), strict=True))
            self._args = [value for key, value in given if not key]
            self._kwargs = {_argument(key): value for key, value in given if key}
            if len(self._args) + len(self._kwargs) < len(given):
                raise TypeError(f"{name}() got an argument twice")
            # To verify(), seed and rng describe a fit made elsewhere.
            options = [] if name == "verify" else _options(self._function, self._args, self._kwargs)
            self.wanted = [
                key for key in ("seed", "rng") if key in options and self._kwargs.get(key) is None
            ]

    def run(self, seed: bytearray | Draws | None, rng: str | None) -> None:
        """Make the call. `seed` is the state of R's default generator, or a way to ask another."""
        stream: RStream | None = None
        if isinstance(seed, bytearray):
            stream = RStream.from_state(np.frombuffer(seed, np.int32))
        elif seed is not None:
            stream = _SessionStream(seed)
        session = {key: {"seed": stream, "rng": rng}[key] for key in self.wanted}
        with self._reporting():
            self.value = send(self._function(*self._args, **self._kwargs | session))
        if stream is not None and isinstance(seed, bytearray):
            self.state = bytearray(stream.state.astype(np.uint32).tobytes())

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", UserWarning)
            try:
                yield
            except (ValueError, TypeError, LookupError, OSError) as error:
                self.error = _spelt_for_r(error)
        self.warnings += [_spelt_for_r(warning.message) for warning in caught]


def _public(name: str) -> Callable[..., Any]:
    """Return a public function, or one that returns a public data set."""
    names = vars(polisemi)["__all__"]
    if name not in names:
        raise ValueError(f'polisemi has no function "{name}": {suggestion(name, names)}')
    found = getattr(polisemi, name)

    def data_set(*args: Any, **kwargs: Any) -> Any:
        if args or kwargs:
            raise TypeError(f"{name} is a data set, and takes no arguments")
        return found

    return found if callable(found) else data_set


def _argument(name: str) -> str:
    """Spell an argument as it is here: `se.fit` is se_fit, and `lambda` is lambda_."""
    return f"{name}_" if iskeyword(name) else name.replace(".", "_")


def _options(function: Any, args: list[Any], kwargs: dict[str, Any]) -> list[str]:
    """Return the names of a function's options, which for a generic are those of its method."""
    subject = next(iter(inspect.signature(function).parameters), "")
    function = dispatch(function, args[0] if args else kwargs.get(subject))
    parameters = inspect.signature(function).parameters.values()
    return [parameter.name for parameter in parameters if parameter.kind is parameter.KEYWORD_ONLY]


def _spelt_for_r(message: object) -> str:
    text = str(message)
    for python, r in (("True", "TRUE"), ("False", "FALSE"), ("None", "NULL")):
        text = text.replace(f"={python}", f" = {r}")
    return text.replace("True or False", "TRUE or FALSE")


class _SessionStream(RStream):
    """Asks R for each draw, where `RNGkind()` is not the default that `RStream` reproduces."""

    def __init__(self, draws: Draws) -> None:
        self._draws = draws

    def copy(self) -> Self:
        return self

    def runif(self, n: int) -> Floats:
        return np.frombuffer(self._draws["runif"](float(n)), np.float64)

    def next_uniform(self) -> float:
        return float(self.runif(1)[0])

    def words(self, n: int) -> NDArray[np.int64]:
        if self._draws["rounding"]:
            raise ValueError(
                'polisemi cannot sample as R does under sample.kind = "Rounding": '
                'call RNGkind(sample.kind = "default"), or pass a seed'
            )
        return (self.runif(n) * 2**32).astype(np.int64)

    def index(self, n: int) -> int:
        return int(self._draws["index"](float(n)))


@unpatched.register
def _from_session_stream(stream: _SessionStream) -> Node:
    return NULL  # a model cannot keep a stream that only R has
