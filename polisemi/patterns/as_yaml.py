"""as_yaml(). PyYAML lays out and quotes in other ways than R, so the text is put together here."""

import re
from collections.abc import Iterator
from typing import Any

from polisemi.interface.calls import public
from polisemi.patterns.dictionary import Dictionary, check_dictionary
from polisemi.storage.files import PathLike, as_path, replacing

_WIDTH = 80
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
_SYNTAX = re.compile(r"""^(---|\.\.\.|[ #,\[\]{}&*!|>'"%@`]|[-?]( |$))|:( |$)| #| $""")
_UNPRINTABLE = re.compile(r"[^ -~\xa0-\u2027\u202a-\ud7ff\ue000-\ufefe\uff00-\ufffd]")
_NAMED = dict(zip('\0\a\b\t\n\v\f\r\x1b\x85\u2028\u2029"\\', '0abtnvfreNLP"\\', strict=True))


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
    text = "".join(f"{line}\n" for line in _lines(check_dictionary(x).root.plain(), "")) or "[]\n"
    if file is not None:
        with replacing(as_path(file)) as draft:
            draft.write_bytes(text.encode())
    return text


def _lines(keys: Any, indent: str) -> Iterator[str]:
    deeper = indent + "  "
    for key in keys:
        value, name = keys[key], _quoted(key)
        start = f"{indent}{name}:"
        if len(name.encode()) > _LONGEST_PLAIN_KEY:
            yield f"{indent}? {name}"
            start = f"{indent}:"
        if isinstance(value, dict):
            yield start
            yield from _lines(value, deeper)
        elif len(value) > 1:
            yield start
            yield from (_folded(f"{deeper}- ", _quoted(word), deeper + "  ") for word in value)
        elif value:
            line = _folded(f"{start} ", _quoted(value[0]), deeper)
            # Without quotes, these look like lists that lack their brackets.
            if ", " in value[0] or "\n" in line:
                line = _folded(f"{start} ", _quoted(value[0], always=True), deeper)
            yield line
        else:
            yield f"{start} []"


def _quoted(text: str, *, always: bool = False) -> str:
    if _UNPRINTABLE.search(text):
        return '"' + re.sub(rf'["\\]|{_UNPRINTABLE.pattern}', _escaped, text) + '"'
    is_word = text.rstrip("*").isalpha()
    if (
        always
        or text in _TYPED_WORDS
        or (not is_word and (_TYPED.fullmatch(text) or _SYNTAX.search(text)))
    ):
        return "'" + text.replace("'", "''") + "'"
    return text


def _escaped(found: re.Match[str]) -> str:
    if found[0] in _NAMED:
        return "\\" + _NAMED[found[0]]
    code = ord(found[0])
    return (
        f"\\x{code:02X}" if code < 256 else f"\\u{code:04X}" if code < 65536 else f"\\U{code:08X}"
    )


def _folded(start: str, scalar: str, indent: str) -> str:
    """Go on to a new line at the first lone space past the width."""
    if len(line := start + scalar) <= _WIDTH:
        return line
    first, *words = re.split(r"(?<=[^ ]) (?=[^ ])", scalar)
    lines = [start + first]
    for word in words:
        if len(lines[-1]) > _WIDTH:
            lines.append(indent + word)
        else:
            lines[-1] += f" {word}"
    return "\n".join(lines)
