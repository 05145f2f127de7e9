"""Regular expressions in ICU's syntax, which is R's, run by the `regex` package."""

import re
from collections.abc import Callable, Iterator
from functools import cache

import regex

_LINE_END = r"\n-\r\x85\u2028\u2029"
_AT_END = rf"(?=(?:\r\n|[{_LINE_END}])?\Z)"

# Escapes that `regex` lacks, or reads in another way.
_ESCAPES = {
    r"\Z": _AT_END,
    r"\z": r"\Z",
    r"\e": r"\x1b",
    r"\h": r"[\t\p{Zs}]",
    r"\H": r"[^\t\p{Zs}]",
    r"\v": f"[{_LINE_END}]",
    r"\V": f"[^{_LINE_END}]",
    r"\s": r"\p{White_Space}",
    r"\S": r"\P{White_Space}",
}
_SHARED_ESCAPES = "aAbBdDfGnNpPrRtuUwWxX"

_PIECE = re.compile(
    r"""
      \\Q(?P<quoted>.*?)(?:\\E|\Z)
    | \\x\{(?P<hex>[0-9a-fA-F]{1,6})\}
    | \\0(?P<octal>[0-3][0-7]{2}|[0-7]{1,2})
    | \\c(?P<control>[A-Za-z])
    | \\k<(?P<group>\w+)>
    | \[:(?P<negated>\^?)(?P<posix>[\w=]+):\]
    | \(\?(?:[a-z-]+[:)]|<\w+>) | \\[pPN]\{[^}]*\} | \\. | \[\^?\]? | .
    """,
    re.VERBOSE | re.DOTALL,
)

# Ignoring case, `regex` pairs these Turkish letters with i and I. ICU does not.
_TURKISH = "\u0130\u0131"
_UNPAIRED = {"i": "[iI]", "I": "[iI]", "\u0130": "\u0130", "\u0131": "\u0131"}


def compile_icu(pattern: str, case_insensitive: bool = False) -> regex.Pattern[str]:
    """Compile a pattern that was written for R, or say what is wrong with it."""
    return _compile(pattern, case_insensitive, turkish=False)


def searcher(pattern: str, case_insensitive: bool) -> Callable[[str], object]:
    """Return a function whose result is true for the strings in which `pattern` is found."""
    usual = compile_icu(pattern, case_insensitive).search
    if not case_insensitive or "(?-i" in pattern:
        return usual
    careful = cache(lambda: _compile(pattern, case_insensitive, turkish=True).search)
    return lambda text: (careful() if "\u0130" in text or "\u0131" in text else usual)(text)


def _compile(pattern: str, case_insensitive: bool, turkish: bool) -> regex.Pattern[str]:
    flags = regex.V1 | (regex.IGNORECASE if case_insensitive else 0)
    try:
        return regex.compile("".join(_translate(pattern, turkish)), flags)
    except (regex.error, ValueError, RecursionError) as error:
        raise ValueError(
            f'"{pattern}" is not a valid regular expression ({getattr(error, "msg", error)}): '
            'escape special characters with a backslash, or use valuetype="glob" or "fixed"'
        ) from None


def _translate(pattern: str, turkish: bool) -> Iterator[str]:
    multiline, dotall = (re.search(rf"\(\?[a-z]*{flag}[a-z]*[:)]", pattern) for flag in "ms")
    for atom in atoms(pattern):
        if atom == "$" and not multiline:
            yield _AT_END
        elif atom == "." and not dotall:
            yield f"[^{_LINE_END}]"
        elif atom.startswith(("[", r"\p", r"\P")):
            one = f"(?-f:{atom})"  # in ICU a set matches one character, never "ss" for "\xdf"
            yield (
                f"(?:(?-i:(?![{_TURKISH}])){one}|(?-i:(?=[{_TURKISH}]){atom}))" if turkish else one
            )
        elif atom in _UNPAIRED and (turkish or atom in _TURKISH):
            yield f"(?-i:{_UNPAIRED[atom]})"
        else:
            yield atom


def atoms(pattern: str) -> Iterator[str]:
    """Yield the pattern's pieces in the syntax of `regex`, each character set as one piece."""
    depth, pending = 0, ""
    for found in _PIECE.finditer(pattern):
        piece = found[0]
        if found.lastgroup:
            piece = _rewritten(found)
        elif piece in _ESCAPES:
            piece = _ESCAPES[piece]
        elif re.fullmatch(r"\\[A-Za-z]", piece) and piece[1] not in _SHARED_ESCAPES:
            piece = piece[1]
        elif piece[0] == "[":
            depth += 1
        elif depth:
            depth -= piece == "]"
            piece = {"|": r"\|", "~": r"\~"}.get(piece, piece)  # doubled, `regex` reads operators
        pending += piece
        if not depth:
            yield pending
            pending = ""
    yield pending


def _rewritten(found: re.Match[str]) -> str:
    text = found[found.lastgroup or 0]
    match found.lastgroup:
        case "posix":  # Unicode's classes, where `regex` would give the C library's
            return rf"\{'P' if found['negated'] else 'p'}{{{text}}}"
        case "group":
            return f"(?P={text})"
        case "hex":
            text = chr(int(text, 16))
        case "octal":
            text = chr(int(text, 8))
        case "control":
            text = chr(ord(text) & 0x1F)
    return regex.escape(text, special_only=False)
