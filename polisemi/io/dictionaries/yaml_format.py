"""Dictionaries in YAML files."""

import re
from pathlib import Path
from typing import Any, cast

import yaml

from polisemi.patterns.entries import MAX_DEPTH, Entry, parse
from polisemi.storage.files import read_text

MAX_ITEMS = 2_000_000  # counted with aliases expanded
_EXAMPLE = 'write one line for each key, such as "economy: [tax*, trade]"'
_QUOTE_IT = 'put a pattern that starts with {0} in quotes, as in "{0}word"'
_LINE_END = re.compile("\r\n|[\r\n\x85\u2028\u2029]")
_HASHTAG = re.compile(r"\s*(#\w[^\s,\]]*)")
_NEXT_IN_BRACKETS = re.compile(r",?\s*(#\w[^\s,\]]*)\s*(?:[,\]]|$)")


def read_yaml(path: Path, encoding: str) -> Entry:
    """Return a file's keys and patterns. Every scalar is text, so NO stays Norway."""
    text = read_text(path, encoding)
    try:
        documents = _Builder(path).documents(text)
    except yaml.YAMLError as error:
        raise ValueError(f"{path} is not valid YAML{_explained(error, text)}") from None
    if len(documents) > 1:
        raise ValueError(f'{path} holds several YAML documents: remove the "---" between them')
    if not documents or not isinstance(documents[0], dict) or not documents[0]:
        raise ValueError(f"{path} has no dictionary keys: {_EXAMPLE}")
    return parse(documents[0])


def _explained(error: yaml.YAMLError, text: str) -> str:
    mark = getattr(error, "problem_mark", None)
    if mark is None:
        return f": {error}"
    line = "".join(text.split("\n")[mark.line : mark.line + 1])
    if "\t" in line:
        fix = "use spaces instead of tabs"
    elif "alias" in str(error):
        fix = _QUOTE_IT.format("*")
    elif sign := re.search(r"(?:- |: |[\[,] *)([@%`#])\w", line):
        fix = _QUOTE_IT.format(sign[1])
    else:
        fix = f"check the brackets, quotes and indentation, and {_EXAMPLE}"
    return f" at line {mark.line + 1} ({getattr(error, 'problem', '')}): {fix}"


def _is_unmarked_list(event: Any) -> bool:
    """Spot `key: a, b`, and words on lines of their own with no dashes."""
    if not isinstance(event, yaml.ScalarEvent) or event.style:
        return False
    lines = event.end_mark.line - event.start_mark.line  # type: ignore[union-attr]
    return bool(lines and event.value) or ", " in event.value


class _Builder:
    """Builds plain values from the parser's events, with the checks that a loader lacks."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._anchors: dict[str, tuple[Any, int]] = {}
        self._items = 0

    def documents(self, text: str) -> list[Any]:
        self._lines = _LINE_END.split(text) if "#" in text else []
        self._events = iter(yaml.parse(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader)))
        found = [self._value(e, 0) for e in self._events if isinstance(e, yaml.NodeEvent)]
        return [document for document in found if document != []]

    def _value(self, event: Any, depth: int) -> Any:
        before = self._items
        value: Any
        if depth > MAX_DEPTH:
            raise self._refusal(event, f"a dictionary can nest at most {MAX_DEPTH} levels")
        self._check_nothing_is_lost(event)
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                problem, mark = f"*{event.anchor} reads as an alias", cast("Any", event.start_mark)
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=mark)
            value, size = self._anchors[event.anchor]
            self._items += size
        elif isinstance(event, yaml.ScalarEvent):
            value = event.value if event.value or event.style else []
        elif isinstance(event, yaml.SequenceStartEvent):
            value = [self._value(item, depth + 1) for item in self._members()]
        else:
            value = self._mapping(depth + 1)
        self._items += 1
        if self._items > MAX_ITEMS:
            raise self._refusal(event, f"a dictionary can hold at most {MAX_ITEMS:,} items")
        if event.anchor and not isinstance(event, yaml.AliasEvent):
            self._anchors[event.anchor] = value, self._items - before
        return value

    def _check_nothing_is_lost(self, event: Any) -> None:
        """Refuse a pattern that YAML takes for a comment, a tag or an anchor."""
        is_scalar = isinstance(event, yaml.ScalarEvent)
        is_empty = is_scalar and not (event.value or event.style)
        lost = None
        if is_scalar and (event.tag or "").startswith("!"):
            lost = event.tag
        elif is_empty and event.anchor:
            lost = f"&{event.anchor}"
        elif (is_scalar or getattr(event, "flow_style", False)) and self._lines:
            end = event.end_mark
            rest = "".join(self._lines[end.line : end.line + 1])[end.column :]
            # After a value, as in `- tax #todo`, it is a comment as anywhere else.
            is_open = not is_scalar or rest.startswith(",")
            found = _HASHTAG.match(rest) if is_empty else is_open and _NEXT_IN_BRACKETS.match(rest)
            lost = found[1] if found else None
        if lost:
            other = ", or if it is a comment, a space after the #" * (lost[0] == "#")
            raise self._refusal(event, f"YAML drops {lost}: {_QUOTE_IT.format(lost[0])}{other}")

    def _mapping(self, depth: int) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        for event in self._members():
            key = self._value(event, depth)
            if not isinstance(key, str) or (key == "<<" and not event.style):
                raise self._refusal(event, f"a key must be a plain name: {_EXAMPLE}")
            if key in mapping:
                raise self._refusal(event, f'the key "{key}" is repeated: merge or rename it')
            content: Any = next(self._events)
            if _is_unmarked_list(content):
                raise self._refusal(
                    content,
                    f'YAML reads "{content.value:.60}" as one phrase: put a list in square '
                    "brackets with commas, or a phrase in quotes on one line",
                )
            mapping[key] = self._value(content, depth)
        return mapping

    def _members(self) -> Any:
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            yield event

    def _refusal(self, event: Any, reason: str) -> ValueError:
        return ValueError(f"{self._path}, line {event.start_mark.line + 1}: {reason}")
