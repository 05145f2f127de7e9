"""Dictionaries with one entry on each line: LIWC, WordStat and Lexicoder."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from polisemi.interface.messages import listing, warn
from polisemi.patterns.entries import MAX_DEPTH, Entry, merged
from polisemi.storage.files import read_text
from polisemi.text.collation import sort_key
from polisemi.text.strings import strip

_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\ufeff]")
_WEIGHTED = re.compile(r"(.*\S)\s\(\s*-?\d+(?:[.,]\d+)?\s*\)")
_CODES = re.compile(r"\d{1,9}(?:[\s,;/]+\d{1,9})*[,;]?")


class _Line(NamedTuple):
    path: Path
    number: int
    margin: str
    text: str

    def error(self, problem: str, fix: str) -> ValueError:
        return ValueError(f'{self.path}, line {self.number}: "{self.text:.60}" {problem}: {fix}')


@dataclass
class _Key:
    """A key whose patterns are still being read."""

    name: str
    indent: int
    patterns: list[str] = field(default_factory=list)
    below: list["_Key"] = field(default_factory=list)

    def entry(self) -> Entry:
        below = merged((key.name, key.entry()) for key in self.below)
        return Entry(tuple(self.patterns), below.children)


class _Outline:
    """Keys that nest by their indentation."""

    def __init__(self) -> None:
        self.root = _Key("", -1)
        self._open = [self.root]

    def parent(self, indent: int) -> _Key:
        while self._open[-1].indent >= indent:
            self._open.pop()
        return self._open[-1]

    def add(self, line: _Line, name: str, indent: int) -> _Key:
        key = _Key(name, indent)
        self.parent(indent).below.append(key)
        self._open.append(key)
        if len(self._open) > MAX_DEPTH:
            raise line.error(f"is nested more than {MAX_DEPTH} levels deep", "indent it less")
        return key


def _lines(path: Path, encoding: str) -> list[_Line]:
    """Return the lines that are not blank."""
    lines = []
    for number, raw in enumerate(_CONTROL.sub("", read_text(path, encoding)).splitlines(), 1):
        if text := strip(raw):
            lines.append(_Line(path, number, raw[: raw.index(text)], text))
    if not lines:
        raise ValueError(f"{path} is empty: check that it is the right file")
    if lines[0].text.startswith(("<?xml", "<dictionary")):
        raise lines[0].error("is XML", 'if this is a Yoshikoder file, pass format="yoshikoder"')
    return lines


def _warn_of(lines: Iterable[_Line], what: str) -> None:
    if found := list(dict.fromkeys(lines)):
        first = found[0]
        more = f" (and {len(found) - 1:,} more like it)" if found[1:] else ""
        warn(f'{first.path}, line {first.number}{more}: "{first.text:.60}" {what}')


def read_lexicoder(path: Path, encoding: str) -> Entry:
    """Read keys that start with "+", which R keeps in the name, each followed by its patterns."""
    keys: dict[str, dict[str, None]] = {}
    patterns = None
    for line in _lines(path, encoding):
        if line.text.startswith("+"):
            patterns = keys.setdefault(line.text, {})
        elif patterns is None:
            raise line.error("comes before any key", 'start with a line such as "+economy"')
        else:
            patterns[line.text] = None
    return merged((name, Entry(tuple(found))) for name, found in keys.items())


def read_wordstat(path: Path, encoding: str) -> Entry:
    """Read indented keys, and patterns that end in a weight. As in R, weights are not used."""
    outline = _Outline()
    keys = []
    lines = _lines(path, encoding)
    example = 'end each pattern with its weight, as in "TAX* (1)"'
    by_tabs = any("\t" in line.margin for line in lines)
    for line in lines:
        if by_tabs and line.margin and "\t" not in line.margin:
            raise line.error("is indented with spaces, unlike other lines", "use tabs throughout")
        indent = line.margin.count("\t") if by_tabs else len(line.margin)
        if not (weighted := _WEIGHTED.fullmatch(line.text)):
            keys.append((line, outline.add(line, line.text, indent)))
        elif (key := outline.parent(indent)) is outline.root:
            raise line.error("is under no key", "put a key above it, and indent it with a tab")
        else:
            key.patterns.append(weighted[1].rstrip())
    empty = [line for line, key in keys if not (key.patterns or key.below)]
    if len(keys) == len(lines):
        raise empty[0].error("has no weight, and nor has any line", example)
    _warn_of(empty, f"is read as a key with no patterns: {example}")
    return outline.root.entry()


def read_liwc(path: Path, encoding: str) -> Entry:
    """Read numbered keys between two "%" lines, then patterns with the numbers of their keys."""
    lines = _lines(path, encoding)
    marks = [i for i, line in enumerate(lines) if line.text == "%"]
    if len(marks) < 2:
        raise lines[marks[0] if marks else 0].error(
            "does not start a complete list of categories",
            'put a line with only "%" before the numbered categories, and another after them',
        )
    root, keys = _liwc_keys(lines[marks[0] + 1 : marks[1]])
    doubts: defaultdict[str, list[_Line]] = defaultdict(list)
    for line in lines[marks[1] + 1 :]:
        pattern, codes, doubt = _liwc_pattern(line, keys)
        if doubt:
            doubts[doubt].append(line)
        for code in codes:
            if code in keys:
                keys[code].patterns.append(pattern)
            else:
                doubts["has a number that no category has, which is ignored"].append(line)
    if not any(key.patterns for key in keys.values()):
        raise lines[marks[1]].error(
            "is followed by no pattern of a listed category",
            "write each pattern, a tab, and the numbers of its categories",
        )
    for doubt, found in doubts.items():
        _warn_of(found, doubt)
    dropped: list[str] = []
    entry = _sorted_without_empty(root.entry(), dropped)
    if dropped:
        warn(f"{path}: categories with no patterns are left out: {listing(dropped)}")
    return entry


def _liwc_keys(lines: list[_Line]) -> tuple[_Key, dict[int, _Key]]:
    """Read the categories. One without a number only groups those that are indented below it."""
    outline = _Outline()
    keys: dict[int, _Key] = {}
    for line in lines:
        numbered = re.fullmatch(r"(\d{1,9})\s+(.+)", line.text)
        if not numbered and line.text[0].isdecimal():
            raise line.error("is not a category", "write its number, a tab, and its name")
        name = (numbered[2] if numbered else line.text).rpartition("\t")[2].strip()
        key = outline.add(line, name, len(line.margin) - len(line.margin.lstrip("\t")))
        if numbered and keys.setdefault(int(numbered[1]), key) is not key:
            raise line.error("repeats a category's number", "give each category its own")
    return outline.root, keys


def _liwc_pattern(line: _Line, keys: dict[int, _Key]) -> tuple[str, list[int], str]:
    """Return a line's pattern, its categories, and what is doubtful about it, if anything."""
    if "<of>" in line.text:
        return "", [], "is left out, because conditions with <of> are not supported"
    text, doubt = line.text, ""
    start, stop = text.find("("), text.rfind(")")
    if 0 <= start < stop - 1:
        text = f"{text[:start]} {text[stop + 1 :]}".strip()
        doubt = "is read without the condition in parentheses"

    pattern, tab, rest = (part.strip() if part != "\t" else part for part in text.partition("\t"))
    words = pattern.split()
    count = len(words)
    while count > 1 and _CODES.fullmatch(words[count - 1]):
        count -= 1
    spaced = _numbers(" ".join(words[count:]))
    if tab and not all(code in keys for code in spaced):
        spaced = []  # part of the pattern, as in "covid 19"
    elif spaced:
        pattern = pattern.rsplit(None, len(words) - count)[0]
        if tab:
            doubt = f'is read as "{pattern}": the numbers before its tab are taken for categories'
    if rest and not _CODES.fullmatch(rest):
        raise line.error("has text among its categories", "after the tab, write only numbers")
    codes = spaced + _numbers(rest)
    return pattern, codes, doubt if codes else "is left out, because it has no category number"


def _numbers(text: str) -> list[int]:
    return list(map(int, re.findall(r"\d+", text)))


def _sorted_without_empty(entry: Entry, dropped: list[str]) -> Entry:
    children = {}
    for name, child in entry.children.items():
        kept = _sorted_without_empty(child, dropped)
        if kept.patterns or kept.children:
            children[name] = kept
        else:
            dropped.append(name)
    return Entry(tuple(sorted(dict.fromkeys(entry.patterns), key=sort_key)), children)
