"""Reading dictionaries from files of each format, and writing them as YAML."""

import atexit
import tempfile
from functools import cache
from pathlib import Path

from validation.cases.dictionary import MIXED
from validation.cases.inputs import KEYS
from validation.chain import BOTH, Call, Difference, R, each

LIWC = """\
%
01\tEconomy
2   War and peace
3\tunused
%
tax*\t1
free trade\t01\t2
arm* 2  9

Bank\t1
Bank\t1
4x4\t2
:)\t1
sort\t<of>1/2
like\t(02 1)1/2\t2
"""
NESTED_LIWC = """\
%
1\tpolicy
\t2\ttax
\t\t3\tincome
\t4\tunused
places
\t5\tcity
%
plan\t1
levy\t2
wage*\t3\t5
"""
WORDSTAT = """\
ECONOMY
\t+STATE+
\t\tTAX* (1)
\t\tFREE TRADE (1)
\t\tTAX* (1)
\tCAF\u00c9 (0)
\tEMPTY
\tMARKET
\t\tLABOUR
\t\t\tMINIMUM_WAGE (1)

WAR
\tARM* (1)
"""
LEXICODER = "+Economy#AA0000\n Tax* \nfree trade\nTax*\n\n+war\narm*\n1914\n"


def _xml(body: str) -> str:
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<dictionary style="1">{body}</dictionary>'


def _key(name: str, *parts: str) -> str:
    body = "".join(part if part[0] == "<" else f'<pnode name="{part}"/>' for part in parts)
    return f'<cnode name="{name}" desc="">{body}</cnode>'


def _read(name: str, text: str, **options: object) -> Call:
    return R.dictionary(file=R.saved_as(name, text), **options)


YOSHIKODER = _xml(_key("all", _key("Economy", "Tax*", "R&amp;D", "Tax*"), _key("war", "\u6226")))
# fmt: off
WORDS = [
    "NO", "yes", "y", "On", "oN", "true", "null", "~", "", "1989", "007", "089", "0x1F", "1e3",
    "1.0e+3", "1.5", ".5", ".", "1,000", "1_000", "-1", "12:30", "2020-01-01", ".na", ".inf", "=",
    "<<", "*ism", "?x", "?", "-", "-x", "- x", "a: b", "a:b", "a:", ":a", "a #b", "#a", "it's",
    "'a", 'a"b', "a\\b", "[a]", "a[b]", "@a", "%", "!", "&", "|", "---", "...", "caf\u00e9", "a\tb",
    "\U0001f600", "a\u200bb", "a, b", "long " * 30 + "end", "*long " * 30 + "end",
]
# fmt: on

CASES = [
    _read(".dic", LIWC, tolower=BOTH),
    _read(".DIC", LIWC.replace("\n", "\r")),
    _read(".dic", NESTED_LIWC),
    _read(".dic", NESTED_LIWC, levels=2),
    _read(".cat", WORDSTAT, tolower=BOTH, separator=each(" ", "_")),
    _read(".txt", WORDSTAT.replace("\n", "\r\n"), format="wordstat"),
    R.dictionary(file=R.saved_as(".cat", WORDSTAT, "cp1252"), encoding="cp1252"),
    _read(".lc3", LEXICODER, tolower=BOTH),
    _read(each(".ykd", ".lcd"), YOSHIKODER, tolower=BOTH),
    _read(".cat", YOSHIKODER, format="yoshikoder"),
    _read(".txt", LIWC, format="LIWC"),
    _read(".txt", LEXICODER, format="lexicoder"),
    each(KEYS, R.dictionary(MIXED), _read(".cat", WORDSTAT)).as_yaml(),
    R.dictionary({"words": WORDS}, tolower=False).as_yaml(),
    R.dictionary({word: "x" for word in WORDS if 0 < len(word) < 100}).as_yaml(),
]

ERRORS = [
    _read(".dic", "1\teconomy\ntax\t1\n"),
    _read(".ykd", "<dictionary><cnode name='a'></dictionary>"),
    _read(".lc3", "tax\n+economy\nbank\n"),
    _read(".cat", YOSHIKODER),
    _read(".xyz", LIWC),
    R.as_yaml(["tax"]),
]

DIFFERENCES = [
    Difference(
        "Yoshikoder categories",
        _read(".ykd", _xml(_key("a", _key("b", "x")) + _key("c", _key("d", "y")))),
        R.dictionary({"a": {"b": "x"}, "c": {"d": "y"}}),
    ),
    Difference(
        "Yoshikoder categories",
        _read(".ykd", _xml(_key("a", _key("b", "x"), "own"))),
        R.dictionary({"a": {"b": "x", "": "own"}}),
    ),
    Difference(
        "Numbers in LIWC patterns",
        _read(".dic", "%\n1\thealth\n%\ncovid 19\t1\n"),
        R.dictionary({"health": "covid 19"}),
    ),
    Difference(
        "WordStat weights and keys",
        _read(".cat", "A\n\tX (1)\n\tY (10)\n\tZ (0.5)\n"),
        R.dictionary({"A": ["x", "y", "z"]}),
    ),
    Difference(
        "WordStat weights and keys",
        _read(".cat", "A\n\tB\n\t\tX (1)\n\tB\n\t\tY (1)\n"),
        R.dictionary({"A": {"B": ["x", "y"]}}),
    ),
    Difference(
        "Phrases in written YAML", R.dictionary({"k": "a, b"}).as_yaml(), R.value("k: 'a, b'\n")
    ),
]


@cache
def _scratch() -> tempfile.TemporaryDirectory[str]:
    folder = tempfile.TemporaryDirectory()
    atexit.register(folder.cleanup)
    return folder


def _saved_as(name: str, text: str, encoding: str = "utf-8") -> Path:
    path = Path(_scratch().name) / f"dictionary{name}"
    path.write_bytes(text.encode(encoding))
    return path


HELPERS = {"saved_as": _saved_as}
