"""as_yaml()."""

import math
import re
from typing import Any

import yaml

from polisemi.interface.calls import public
from polisemi.patterns.dictionary import Dictionary, check_dictionary
from polisemi.storage.files import PathLike, as_path, replacing

_LONGEST_PLAIN_KEY = 128  # bytes

# What R's reader would take for something other than text.
_TYPED_WORDS = {
    spelling
    for word in ("y", "n", "null", "yes", "no", "on", "off", "true", "false")
    for spelling in (word, word.title(), word.upper())
}
_TYPED = re.compile(
    r"""
      | ~ | = | <<
      | \.na(\.(integer|real|character))? | [-+]?\.(inf|Inf|INF) | \.(nan|NaN|NAN)
      | [-+]?( 0x[\da-fA-F,]+ | 0[0-7,]* | [1-9][\d,]* | [1-9][\d,]*(:[0-5]?\d)+
             | (\d[\d,]*)?\.[\d,]* | (\d[\d,]*)?\.[\d.]*[eE][-+]\d+
             | \d[\d,]*(:[0-5]?\d)+\.[\d,]* )
      | \d{4}-\d\d-\d\d ( ([Tt]|[ \t]+)\d\d:\d\d:\d\d(\.\d*)?[ \t]*(Z|[-+]\d\d(:\d\d)?) )?
    """,
    re.VERBOSE | re.ASCII,
)
_UNPRINTABLE = re.compile(r"[^ -~\xa0-\u2027\u202a-\ud7ff\ue000-\ufefe\uff00-\ufffd]")
_LONE_SPACE = re.compile("(?<=[^ ]) (?=[^ ])")


@public
def as_yaml(x: Dictionary, *, file: PathLike | None = None) -> str:
    """Return the dictionary as YAML text, which `dictionary(file=)` reads. R: `as.yaml()`.

    Args:
        x: A Dictionary. Its keys and patterns are written, but not its metadata.
        file: Also write the text to this file, as UTF-8. If that fails, an older file is kept.

    >>> print(ps.as_yaml(ps.dictionary({"NO": ["Oslo", "*ism"], "year": "1989"})))
    'NO':
      - oslo
      - '*ism'
    year: '1989'
    """
    keys = check_dictionary(x).root.plain()
    text = yaml.dump(_unboxed(keys), Dumper=_AsInR, allow_unicode=True, sort_keys=False)
    if file is not None:
        with replacing(as_path(file)) as draft:
            draft.write_bytes(text.encode())
    return text


def _unboxed(value: dict[str, Any] | list[str]) -> object:
    """Take each key's only pattern out of its list."""
    if isinstance(value, dict):
        return {key: _unboxed(below) for key, below in value.items()}
    return value[0] if len(value) == 1 else value


class _AsInR(yaml.SafeDumper):
    """PyYAML's writer, changed where R's lays out or quotes in another way."""

    event: Any
    yaml_implicit_resolvers = {}  # noqa: RUF012 (what needs quotes goes by R's types)

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, indentless=False)

    def check_simple_key(self) -> bool:
        return len(self.event.value.encode()) <= _LONGEST_PLAIN_KEY

    def choose_scalar_style(self) -> str:
        text = self.event.value
        if _UNPRINTABLE.search(text):
            return '"'
        # Without quotes, a pattern with a comma or over two lines looks like a list.
        is_like_list = ", " in text or _LONE_SPACE.search(text, self.best_width - self.column)
        is_beside_key = self.states[-1] == self.expect_block_mapping_key  # which comes next
        if text in _TYPED_WORDS or _TYPED.fullmatch(text) or (is_beside_key and is_like_list):
            return "'"
        return str(super().choose_scalar_style())

    def write_double_quoted(self, text: str, split: bool = True) -> None:
        """Break lines only at spaces."""
        quoted = yaml.safe_dump(text, default_style='"', allow_unicode=True, width=math.inf)
        self.write_plain(quoted.rstrip(), split)
