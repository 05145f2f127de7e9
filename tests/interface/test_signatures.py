"""Public signatures tell an editor what each argument takes."""

import inspect
import re
from annotationlib import Format
from pathlib import Path
from typing import Literal, get_args, get_origin, get_overloads

import jedi
import numpy as np
import pytest

import polisemi as ps
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.types import Margin


def public_functions():
    """Return the functions, and the methods that we wrote, each once."""
    found = {}
    for name in ps.__all__:
        item = getattr(ps, name)
        for own, member in inspect.getmembers(item) if inspect.isclass(item) else [(name, item)]:
            if callable(member) and inspect.isroutine(member) and not own.startswith("_"):
                found[member] = (getattr(member, "__module__", None) or "").startswith("polisemi")
    return [function for function, is_ours in found.items() if is_ours]


FUNCTIONS = public_functions()


def written_types(function):
    """Yield each parameter's name and type as the source has them, in any overloads too."""
    for form in [function, *get_overloads(function)]:
        signature = inspect.signature(inspect.unwrap(form), annotation_format=Format.STRING)
        for name, parameter in signature.parameters.items():
            yield name, str(parameter.annotation)


def test_no_parameter_is_a_bare_any():
    bare = [
        f"{function.__qualname__}({name})"
        for function in FUNCTIONS
        for name, written in written_types(function)
        if "Any" in re.split(r"\s*\|\s*", written.removeprefix("typing."))
    ]
    assert bare == [], "name the type, or write `object` if anything will do"


def test_choices_are_literals():
    """A plain string is a choice if its function checks it as one, or if its name says so."""
    usual = "valuetype selection margin method measure scheme type to what unit rng kind scale"
    plain = [
        f"{function.__qualname__}({name})"
        for function in FUNCTIONS
        for name, written in written_types(function)
        if written in ("str", "str | None")
        and (name in usual.split() or f'choice("{name}"' in inspect.getsource(function))
    ]
    assert plain == []


@pytest.mark.parametrize(
    "function", [f for f in FUNCTIONS if "__signature__" in dir(f)], ids=lambda f: f.__name__
)
def test_options_that_are_passed_on_have_the_same_types_for_an_editor(function):
    own = inspect.unwrap(function)
    declared = own.__annotations__[inspect.getargs(own.__code__).varkw]
    assert get_origin(declared) is not None, "write **options: Unpack[...]"
    passed_on = {
        name: parameter.annotation
        for name, parameter in inspect.signature(function).parameters.items()
        if name not in own.__annotations__
    }
    assert get_args(declared)[0].__annotations__ == passed_on


def test_choices_and_flags_are_checked_from_their_types():
    @public
    def verb(x: object, margin: Margin | Literal["both"] | None = None, *, sort: bool = False):
        return margin, sort

    assert verb(1, "both", sort=np.True_) == ("both", True)
    assert verb(1, None) == (None, False)
    for call in (lambda: verb(1, "rows"), lambda: verb(1, margin=["both"])):
        with pytest.raises(ValueError, match='margin must be one of "documents", "features", "b'):
            call()
    with pytest.raises(TypeError, match="sort must be True or False, got None"):
        verb(1, sort=None)
    assert check.choice("margin", "features", Margin) == "features"


@pytest.mark.parametrize(
    ("code", "completion"),
    [
        ("ps.as_list(x, flat", "flatten="),
        ("ps.tokens_remove(x, padd", "padding="),
        ("ps.corpus('a').pipe(ps.tokens).size_in", "size_in_words"),
    ],
)
def test_jedi_completes(code, completion, tmp_path_factory, monkeypatch):
    monkeypatch.setattr(jedi.settings, "cache_directory", str(tmp_path_factory.getbasetemp()))
    script = jedi.Script(
        f"import polisemi as ps\n{code}",
        project=jedi.Project(Path(ps.__file__).parents[1]),
        environment=jedi.InterpreterEnvironment(),
    )
    assert completion in [item.name for item in script.complete()]
