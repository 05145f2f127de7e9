"""Decorators for public functions: strict argument names, and R's generics."""

import functools
import inspect
import pkgutil
from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar

from polisemi.interface import check
from polisemi.interface.messages import suggestion
from polisemi.interface.old_pandas import as_on_pandas_3
from polisemi.interface.parts import InPartitions

# Jedi, which completes names in notebooks, cannot follow type variables in the newer syntax.
P = ParamSpec("P")
R = TypeVar("R")

_GENERICS: dict[Callable[..., Any], Any] = {}  # each one's functools.singledispatch
WATCHERS: list[Callable[..., None]] = []  # which see each call, when a port is checked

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


def public(function: Callable[P, R], name: str | None = None) -> Callable[P, R]:  # noqa: UP047
    """Make `function` refuse an unknown, shortened or retired argument, and name the right one.

    An argument whose type is `bool` or a `Literal`, with or without `None`, must have such a value.
    The function also becomes generic in its first argument, for the methods that `polisemi.scale`
    registers.
    """
    name = name or function.__name__
    parameters = inspect.signature(function).parameters
    positional = [p.name for p in parameters.values() if p.kind <= p.POSITIONAL_OR_KEYWORD]
    kinds = {p.kind for p in parameters.values()}
    types = {p.name: check.members(p.annotation) for p in parameters.values()}
    listed = {given: members for given, members in types.items() if _lists_values(members)}
    listed_by_position = [(i, given) for i, given in enumerate(positional) if given in listed]

    options = [given for given in parameters if given != "self"]

    @functools.wraps(function)
    def checked(*args: P.args, **kwargs: P.kwargs) -> R:
        for given in kwargs:
            if given not in parameters and inspect.Parameter.VAR_KEYWORD not in kinds:
                fix = _RETIRED.get(name, {}).get(given) or suggestion(given, options)
                raise TypeError(f'{name}() has no argument "{given}": {fix}')
            if given in listed:
                _check_listed(given, kwargs[given], listed[given])
        if len(args) > len(positional) and inspect.Parameter.VAR_POSITIONAL not in kinds:
            raise TypeError(
                f"{name}() takes only {', '.join(positional)} by position: "
                "pass the other arguments by name"
            )
        for place, given in listed_by_position:
            if place < len(args):
                _check_listed(given, args[place], listed[given])
        for watcher in WATCHERS:
            watcher(name, function, args, kwargs)
        subject = args[0] if args else kwargs.get(positional[0] if positional else "")
        if _is_on_dask(subject) or _holds_partitions(subject, *args, *kwargs.values()):
            named = () if args else (kwargs.pop(positional[0]),)
            return _on_dask(name, function)(*named, *args, **kwargs)
        return function(*args, **kwargs)

    return as_on_pandas_3(checked)


def _lists_values(members: tuple[object, ...]) -> bool:
    return set(members) - {None} == {bool} or all(isinstance(m, str | None) for m in members)


def _check_listed(name: str, value: object, members: tuple[object, ...]) -> None:
    if value is None and None in members:
        return
    if bool in members:
        check.flags(**{name: value})
    else:
        check.choice(name, value, [member for member in members if isinstance(member, str)])


@functools.cache  # as an abstract class is slow to ask
def _is_partitioned(kind: type) -> bool:
    return issubclass(kind, InPartitions)


def _is_on_dask(subject: object) -> bool:
    kind: type = type(subject)
    return _is_partitioned(kind) or kind.__module__.startswith("dask.dataframe")


def _holds_partitions(subject: object, *others: object) -> bool:
    """Tell whether a call has any in another argument, or as the data of a model."""
    data = getattr(subject, "__dict__", {}).get("data")
    return any(map(_is_partitioned, map(type, (data, *others))))


def _on_dask(name: str, function: Callable[P, R]) -> Callable[..., R]:  # noqa: UP047
    # Loaded by name, as a plug-in is: only a caller who has partitions needs that layer.
    return functools.partial(pkgutil.resolve_name("polisemi.scale.verbs:call"), name, function)


def forwards_to[F: Callable[..., Any]](target: Callable[..., Any], *fixed: str) -> Callable[[F], F]:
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


def generic(default: Callable[P, R]) -> Callable[P, R]:  # noqa: UP047
    """Make a verb that serves several kinds of object, for each of which a method is registered.

    `default` gives the name and the documentation, and is called for objects with no method.
    The overloads above it tell an editor what each method takes.
    """
    methods = functools.singledispatch(default)
    subject = next(iter(inspect.signature(default).parameters))

    @functools.wraps(default)
    def verb(*args: Any, **kwargs: Any) -> R:
        if not args:
            if subject not in kwargs:
                raise TypeError(f'{verb.__name__}() needs its first argument, "{subject}"')
            args = (kwargs.pop(subject),)
        method = _on_dask(verb.__name__, verb) if _is_on_dask(args[0]) else methods
        return method(*args, **kwargs)

    _GENERICS[verb] = methods
    return verb


def register[F: Callable[..., Any]](verb: Callable[..., Any], *kinds: type) -> Callable[[F], F]:
    """Make a generic call the decorated function when its first argument is one of `kinds`."""

    def add(method: F) -> F:
        for kind in kinds:
            _GENERICS[verb].register(kind, public(method, verb.__name__))
        return method

    return add


def dispatch(verb: Callable[..., Any], subject: object) -> Any:
    """Return what a call with this first argument would run: a generic's method, or the verb."""
    return _GENERICS[verb].dispatch(type(subject)) if verb in _GENERICS else verb
