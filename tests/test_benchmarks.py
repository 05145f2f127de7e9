"""The suite `everything` leaves nothing out."""

import inspect
import re
from collections import Counter

from typer.main import get_command

import polisemi as ps
from benchmarks.calls import all_calls, all_objects, areas
from polisemi.cli import app


def timed_words():
    return {word for call in all_calls() for word in re.findall(r"\w+", f"{call.name} {call.code}")}


def test_every_public_function_is_timed():
    functions = {n for n in ps.__all__ if callable(f := getattr(ps, n)) and not inspect.isclass(f)}
    assert functions - timed_words() == set()


def test_every_command_is_timed():
    timed = {call.name.split()[1] for call in all_calls() if call.name.startswith("polisemi ")}
    assert set(get_command(app).commands) - timed == set()


def test_names_are_not_taken_twice():
    objects = Counter(name for area in areas() for name in vars(area).get("OBJECTS", {}))
    assert max(objects.values()) == 1
    assert max(Counter(call.name for call in all_calls()).values()) == 1
    assert not all_objects().keys() & set(ps.__all__)
