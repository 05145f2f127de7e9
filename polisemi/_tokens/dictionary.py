"""dictionary(). It sits above the tokenizer because `tokenize=True` needs it."""

import re
from collections.abc import Mapping
from typing import Any

from polisemi.core import check
from polisemi.core.calls import public
from polisemi.core.files import PathLike, existing
from polisemi.core.messages import listing
from polisemi.core.metadata import Metadata
from polisemi.patterns.dictionary import Dictionary
from polisemi.patterns.entries import Entry, parse
from polisemi.patterns.yaml_format import read_yaml

_READERS = {"YAML": read_yaml}
_EXTENSIONS = {".yml": "YAML", ".yaml": "YAML"}


@public
def dictionary(
    x: Mapping[str, Any] | None = None,
    *,
    file: PathLike | None = None,
    format: str | None = None,
    separator: str = " ",
    tolower: bool = True,
    tokenize: bool = False,
    levels: Any = None,
    encoding: str = "utf-8",
) -> Dictionary:
    """Return a Dictionary of keys and patterns. R: `dictionary()`.

    Args:
        x: A dict whose values are patterns, lists of patterns, or further dicts.
        file: A file to read instead.
        format: "YAML". By default the file's extension decides.
        separator: What stands between the words of a pattern in `x`.
        tolower: Lower the case of patterns. Keys keep theirs.
        tokenize: Split each pattern into words as `tokens()` would, for scripts with no spaces.
        levels: The levels of keys to keep, from 1. By default all.
        encoding: The file's encoding.

    >>> ps.dictionary({"economy": ["Tax*", "free trade"], "war": "arm*"})
    Dictionary object with 2 key entries.
    - [economy]:
      - tax*, free trade
    - [war]:
      - arm*
    """
    check.flags(tolower=tolower, tokenize=tokenize)
    check.text("separator", separator, empty=False)
    if file is None:
        if format is not None or encoding != "utf-8":
            raise ValueError("format and encoding describe a file: pass file=, or leave them out")
        if not isinstance(x, Mapping):
            raise TypeError(f"x must be a dict, got {check.shown(x)}: to read a file, pass file=")
        root = x.root if isinstance(x, Dictionary) else parse(x)
    elif x is None:
        root = parse(_read(file, format, encoding))
    else:
        raise ValueError("pass either x or file, not both")

    if root.patterns:
        raise ValueError(f"the patterns {listing(root.patterns)} have no key: name one for them")
    if levels is not None:
        root = root.at_levels(check.integers("levels", levels, 1))
    if not root.children:
        raise ValueError("a dictionary needs at least one key" + " at these levels" * bool(levels))
    if tolower:
        root = root.map(str.lower)
    if file is None:
        root = root.map(lambda pattern: pattern.replace(separator, " "))
    if tokenize:
        root = _tokenized(root, separator)
    settings = {"valuetype": "glob", "separator": separator}
    return Dictionary(root=root, metadata=Metadata(object=settings))


def _read(file: PathLike, format: str | None, encoding: str) -> dict[str, Any]:
    path = existing(file)
    if format is None and (format := _EXTENSIONS.get(path.suffix.lower())) is None:
        raise ValueError(
            f"cannot tell the format of the dictionary {path} from its extension: "
            f"use {listing(_EXTENSIONS)}, or pass format="
        )
    spelt = {name.lower(): name for name in _READERS}.get(str(format).lower(), format)
    return _READERS[check.choice("format", spelt, list(_READERS))](path, encoding)


def _tokenized(root: Entry, separator: str) -> Entry:
    from polisemi._tokens.create import tokens  # loads the compiled kernels

    patterns = list(root.all_patterns())
    if split := [pattern for pattern in patterns if separator in pattern]:
        raise ValueError(f"{listing(split)} are already split into words: drop tokenize=True")
    gap = re.escape(separator)
    beside_wildcard = re.compile(rf"(?<=[?*]){gap}|{gap}(?=[?*])")
    words = dict(zip(patterns, tokens(patterns), strict=True))
    return root.map(lambda pattern: beside_wildcard.sub("", separator.join(words[pattern])))
