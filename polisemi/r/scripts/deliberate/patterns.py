"""The section "Patterns and dictionaries"."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import Any

import polisemi as ps
from polisemi.patterns.dictionary import Dictionary
from polisemi.r.scripts.deliberate.case import Case, Rule

_LOGICAL = {"y", "n", "yes", "no", "on", "off", "true", "false"}


def _glob_as_r_reads_it(glob: str) -> str:
    if glob == "*!":
        return "^$."
    if glob == "?":
        return r"^\?$"
    is_affix = re.fullmatch(r"[*?]?[^*?]*|[^*?]*[*?]", glob)  # R looks these up as they are
    escaped = re.sub(r"[^\w*?]" if is_affix else r"[.(\[{]", r"\\\g<0>", glob)
    return f"^{escaped.replace('?', '.').replace('*', '.*')}$"


def _as_regex(x: Any, *, in_words: bool = False) -> Any:
    if isinstance(x, Dictionary):
        return ps.dictionary(_as_regex(x.root.plain(), in_words=True), tolower=False)
    if isinstance(x, Mapping):
        return {key: _as_regex(item, in_words=in_words) for key, item in x.items()}
    if isinstance(x, str):
        return " ".join(map(_glob_as_r_reads_it, x.split() if in_words else [x]))
    return [_as_regex(item, in_words=in_words) for item in x]


def _signs_in_globs(c: Case) -> bool:
    key = "pattern" if "pattern" in c.translation.parameters else "dictionary"
    globs = c[key].patterns() if isinstance(c[key], Dictionary) else c[key]
    words = re.findall(r"[^\s'\",\[\]]+", str(globs))
    has_sign = any(w == "*!" or ({*w} & {*"*?"} and {*w} & {*"+|^$\\)"}) for w in words)
    return (
        c["valuetype"] == "glob"
        and has_sign
        and c.like_r(**{key: _as_regex(c[key])}, valuetype="regex")
    )


def _keys_with_several(c: Case) -> bool:
    keys = c["pattern"].flat().values()
    if c.calls("tokens_replace"):
        return c.r_fails("Invalid patterns") and any(len(key) > 1 for key in keys)
    return c.like_r(pattern=[key[0] for key in keys if len(key) == 1])


def _nested_is_lost(c: Case) -> bool:
    nested = [k for k, v in c.first.items() if isinstance(v, Dictionary)]
    return (
        bool(nested)
        and list(c.theirs) == list(c.ours)
        and all(
            {*c.theirs[[key]].patterns()}
            <= {*c.ours[[key]].patterns()}
            == {*c.first[key].patterns()}
            if key in nested
            else c.equal(c.theirs[[key]], c.ours[[key]])
            for key in c.ours
        )
    )


def _reads(c: Case, format: str, *suffixes: str) -> bool:
    return bool(
        c["format"].lower() == format if c["format"] else c["file"].suffix.lower() in suffixes
    )


def _entries(x: Dictionary) -> set[tuple[str, str]]:
    """Return each pattern with its keys."""
    return {(key, pattern) for key, patterns in x.flat().items() for pattern in patterns}


def _yaml_words(c: Case) -> bool:
    def is_typed(word: str) -> bool:
        return word.lower() in _LOGICAL or bool(re.fullmatch(r"[-+]?[\d.]+", word))

    def blurred(x: Dictionary) -> set[tuple[str, ...]]:
        paths = ((*key.split("."), pattern) for key, pattern in _entries(x))
        return {tuple("" if is_typed(word) else word for word in path) for path in paths}

    if not _reads(c, "yaml", ".yml", ".yaml"):
        return False
    if c.r_fails("Non-character entries"):
        return any(map(is_typed, c.ours.patterns()))
    return _entries(c.theirs) != _entries(c.ours) and blurred(c.theirs) == blurred(c.ours)


def _only_quotes_differ(c: Case) -> bool:
    theirs, ours = (re.sub(r"(?m)(?<=: )'([^']*[, ][^']*)'$", r"\1", x) for x in (c.theirs, c.ours))
    return ours != c.ours and theirs.split() == ours.split()


def _yoshikoder(c: Case) -> bool:
    theirs, ours = _entries(c.theirs), _entries(c.ours)
    parents = {key.rpartition(".")[0] for key, _ in ours}
    return (
        _reads(c, "yoshikoder", ".ykd")
        and theirs != ours
        and all(key in parents for key, _ in ours - theirs)
        and all(
            any(
                key.endswith(f".{own.rpartition('.')[2]}") and p == pattern
                for own, p in ours & theirs
            )
            for key, pattern in theirs - ours
        )
    )


def _liwc_numbers(c: Case) -> bool:
    cut = {(key, re.sub(r"( \d+)+$", "", pattern)) for key, pattern in _entries(c.ours)}
    return _reads(c, "liwc", ".dic") and _entries(c.theirs) == cut != _entries(c.ours)


def _wordstat(c: Case) -> bool:
    lines = [line.strip().lower() for line in c["file"].read_text("latin-1").splitlines()]
    weighted = {m[1] for line in lines if (m := re.fullmatch(r"(.+?)\s*\([\d.]{2,}\)", line))}
    repeated = {line for line, count in Counter(lines).items() if count > 1}
    theirs, ours = _entries(c.theirs), _entries(c.ours)
    return (
        _reads(c, "wordstat", ".cat")
        and theirs < ours
        and all(p in weighted or repeated & {*key.lower().split(".")} for key, p in ours - theirs)
    )


RULES: list[Rule] = [
    ("Signs in globs", "tokens_* dfm_* fcm_* char_* kwic index textstat_select", _signs_in_globs),
    (
        "Dictionaries as plain patterns",
        "char_select char_keep char_remove tokens_replace",
        _keys_with_several,
    ),
    ("Dictionaries within lists", "dictionary", _nested_is_lost),
    ("YAML words", "dictionary", _yaml_words),
    ("Lists without brackets", "dictionary", lambda c: c.we_refuse("as one phrase: put a list")),
    ("Phrases in written YAML", "as_yaml", _only_quotes_differ),
    ("Yoshikoder categories", "dictionary", _yoshikoder),
    ("Numbers in LIWC patterns", "dictionary", _liwc_numbers),
    ("WordStat weights and keys", "dictionary", _wordstat),
]
