"""Decorators for public functions: strict argument names, and R's generics."""

import functools
import inspect
from collections.abc import Callable
from typing import Any, Generic, ParamSpec, TypeVar

from polisemi.core.messages import suggestion

P = ParamSpec("P")
R = TypeVar("R")
F = TypeVar("F", bound=Callable[..., Any])

_TOKEN_OPTIONS = ("remove_punct", "remove_numbers", "remove_symbols", "remove_url", "what")

# Arguments that older R scripts pass, and what replaces each.
_RETIRED = {
    "tokens": {
        "remove_hyphens": "use split_hyphens",
        "remove_twitter": "use split_tags",
        "ngrams": "call tokens_ngrams() on the result",
    },
    "dfm": {
        "remove": "call tokens_remove() first",
        "select": "call tokens_select() first",
        "stem": "call tokens_wordstem() first",
        "dictionary": "call tokens_lookup() first",
        "thesaurus": "call tokens_lookup(exclusive=False) first",
        "groups": "call dfm_group() on the result",
        **dict.fromkeys(_TOKEN_OPTIONS, "pass it to tokens()"),
    },
    "dfm_trim": {"min_count": "use min_termfreq", "max_count": "use max_termfreq"},
    "predict": {"confidence_fit": "use confidence"},
}


def public(function: Callable[P, R], name: str | None = None) -> Callable[P, R]:
    """Make `function` refuse an unknown, shortened or retired argument, and name the right one."""
    name = name or function.__name__
    parameters = inspect.signature(function).parameters
    positional = [p.name for p in parameters.values() if p.kind <= p.POSITIONAL_OR_KEYWORD]
    kinds = {p.kind for p in parameters.values()}

    @functools.wraps(function)
    def checked(*args: P.args, **kwargs: P.kwargs) -> R:
        for given in kwargs:
            if given not in parameters and inspect.Parameter.VAR_KEYWORD not in kinds:
                fix = _RETIRED.get(name, {}).get(given) or suggestion(given, parameters)
                raise TypeError(f'{name}() has no argument "{given}": {fix}')
        if len(args) > len(positional) and inspect.Parameter.VAR_POSITIONAL not in kinds:
            raise TypeError(
                f"{name}() takes only {', '.join(positional)} by position: "
                "pass the other arguments by name"
            )
        return function(*args, **kwargs)

    return checked


def forwards_to(target: Callable[..., Any], *fixed: str) -> Callable[[F], F]:
    """Declare that a function's `**options` are the options of `target`, less the `fixed` ones."""

    def declare(function: F) -> F:
        signature = inspect.signature(function)
        own = [p for p in signature.parameters.values() if p.kind is not p.VAR_KEYWORD]
        borrowed = [
            p
            for p in inspect.signature(target).parameters.values()
            if p.kind is p.KEYWORD_ONLY and p.name not in (*fixed, *signature.parameters)
        ]
        vars(function)["__signature__"] = signature.replace(parameters=own + borrowed)
        return function

    return declare


class generic(Generic[R]):
    """A verb that serves several kinds of object, each of which registers its own method.

    The decorated function gives the name and the documentation. It is called for objects with
    no method, to raise the error.
    """

    def __init__(self, default: Callable[..., R]) -> None:
        functools.update_wrapper(self, default)
        self._name = default.__name__
        self._subject = next(iter(inspect.signature(default).parameters))
        self._methods = functools.singledispatch(default)

    def register(self, *kinds: type) -> Callable[[F], F]:
        """Use the decorated function when the first argument is one of `kinds`."""

        def add(method: F) -> F:
            for kind in kinds:
                self._methods.register(kind, public(method, self._name))
            return method

        return add

    def method_for(self, subject: object) -> Callable[..., R]:
        """Return the method that a call with this first argument would run."""
        return self._methods.dispatch(type(subject))

    def __call__(self, /, *args: Any, **kwargs: Any) -> R:
        if not args:
            if self._subject not in kwargs:
                raise TypeError(f'{self._name}() needs its first argument, "{self._subject}"')
            args = (kwargs.pop(self._subject),)
        return self._methods(*args, **kwargs)

    def __reduce__(self) -> str:
        return self._name
