"""Regular expressions in ICU's syntax, which is R's, run by the `regex` package."""

import re
from collections.abc import Callable, Iterator
from functools import cache

import regex

from polisemi.interface.messages import listing

MAX_SECONDS = 10  # for one search, which Ctrl-C cannot reach in a thread or on a cluster
MAX_REPEATS = 100_000  # `regex` writes counted repeats out as it compiles, and is deaf meanwhile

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
    usual = _within_time(pattern, compile_icu(pattern, case_insensitive))
    if not case_insensitive or "(?-i" in pattern:
        return usual
    careful = cache(lambda: _within_time(pattern, _compile(pattern, True, turkish=True)))
    return lambda text: (careful() if "\u0130" in text or "\u0131" in text else usual)(text)


def _within_time(pattern: str, compiled: regex.Pattern[str]) -> Callable[[str], object]:
    # Only a repeated group can take exponential time, and to watch the clock slows a search.
    if not re.search(r"\)[*+{]", pattern):
        return compiled.search

    def search(text: str) -> object:
        try:
            return compiled.search(text, timeout=MAX_SECONDS)
        except TimeoutError:
            raise ValueError(
                f'"{pattern}" took over {MAX_SECONDS} seconds on {listing([text])}: rewrite any '
                "repeat within a repeat, such as (a|aa)+, or make it possessive, as in (a|aa)++"
            ) from None

    return search


def _compile(pattern: str, case_insensitive: bool, turkish: bool) -> regex.Pattern[str]:
    flags = regex.V1 | (regex.IGNORECASE if case_insensitive else 0)
    if _repeats(pattern) > MAX_REPEATS:
        raise ValueError(f'"{pattern}" repeats more than {MAX_REPEATS:,} times: use + or * instead')
    try:
        return regex.compile("".join(_translate(pattern, turkish)), flags)
    except (regex.error, ValueError, RecursionError) as error:
        raise ValueError(
            f'"{pattern}" is not a valid regular expression ({getattr(error, "msg", error)}): '
            'escape special characters with a backslash, or use valuetype="glob" or "fixed"'
        ) from None


def _repeats(pattern: str) -> int:
    """Return the greatest product of the least counts of repeats that lie within each other."""
    if "{" not in pattern:
        return 1
    shape = "".join(a if len(a) == 1 or a[0] == "(" else "x" for a in atoms(pattern) if a)
    groups, last = [1], 1  # the greatest in each open group, and that of the latest item
    for count, sign in re.findall(r"\{(\d{1,10})[\d,]*\}|(.)", shape):
        if sign == "(":
            groups.append(1)
        elif sign == ")" and len(groups) > 1:
            last = groups.pop()
        else:
            last = last * max(int(count), 1) if count else 1
        groups[-1] = max(groups[-1], 1 if sign == "(" else last)
    return max(groups)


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
