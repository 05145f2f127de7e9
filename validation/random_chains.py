"""Random texts through random chains of verbs, here and in a live R.

`python -m validation.random_chains 10000` runs a long search, and prints the shortest chain of
each kind that differs. The choices steer clear of what docs/differences.md lists.
"""

import random
import sys
from collections.abc import Iterator
from typing import Any

import polisemi as ps
from validation import live, run
from validation.chain import Call, R, calls
from validation.describe import mismatch

# fmt: off
_WORDS = [
    "tax", "Tax", "taxes", "taxed", "war", "WAR", "the", "the", "of", "a", "peace", "UN", "G7",
    "pro-EU", "co\u2011op", "it's", "l'eau", "U.S.", "Mr.", "12", "3.5", "$9", "1st", "#vote ",
    "@mp ", "a_b", "https://a.example/x ", "caf\xe9", "cafe\u0301", "Stra\xdfe",
    "\u041c\u0438\u0440", "\u039f\u0394\u039f\u03a3", "\u4e2d\u56fd\u7ecf\u6d4e",
    "\u30bf\u30a4\u30e4\u306e", "\u0e44\u0e17\u0e22\u0e01\u0e32\u0e23", "\ud55c\uad6d",
    "\u05e9\u05dc\u05d5\u05dd", "\u0633\u0644\u0627\u0645", "\u092d\u093e\u0930\u0924",
    "\U0001f44d\U0001f3fd", "\U0001f1e9\U0001f1ea", "\u201cso\u201d",
]
_GAPS = [*[" "] * 14, ". ", ". ", ", ", "! ", "? ", "\n", "\n\n", "\r\n", "\t", "  ", "\xa0"]
_GAPS += ["\u3002", "-", ""]
_PATTERNS = ["tax*", "the", "war", "*a*", "t??", "Tax", ".", "zebra", "caf\xe9", "*e", "a"]
# fmt: on
_YES = [True]
_MATCHING = {"case_insensitive": [False], "valuetype": ["fixed"]}
_SELECTING = {"selection": ["remove"], "padding": _YES, "min_nchar": [2, 4], "max_nchar": [3, 6]}
_SAMPLING = {"seed!": [1, 2, 3], "replace": _YES, "size": [1, 2], "by": [R.docvar("party")]}
_GROUPING = {"groups": [R.docvar("party"), R.docvar("year")], "fill": _YES}
_SUBSETTING = {
    "subset!": [R.query("year > 1", "year > 1"), R.query("party != 'L'", "party != 'L'")]
}
_TRIMMING = {"min_termfreq": [2], "max_termfreq": [1, 3], "min_docfreq": [2], "max_docfreq": [1, 2]}
_LOOKUP = {"dictionary!": "dictionary", "levels": [1, 2], "case_insensitive": [False]}
_NESTING = {"nested_scope": ["dictionary"], "apply_if": "mask"}
_CUTTING = {"pattern_position": ["after"], "extract_pattern": [False, True]}

# For each kind of object: verbs, and the choices for their arguments. "!" marks one that is always
# given, and a string names a method of `_Chance`.
_VERBS: dict[type, dict[str, dict[str, Any]]] = {
    ps.Corpus: {
        "corpus_reshape": {"to!": ["sentences", "paragraphs"]},
        "corpus_subset": _SUBSETTING,
        "corpus_sample": _SAMPLING,
        "corpus_group": _GROUPING,
        "corpus_segment": {"pattern!": ["tax*", "the", "."], **_CUTTING},
        "corpus_trim": {"min_ntoken": [3], "max_ntoken": [8], "what": ["documents", "paragraphs"]},
        "corpus_chunk": {"size!": [3, 6]},
    },
    ps.Tokens: {
        "tokens": {"remove_punct": _YES, "split_hyphens": _YES, "padding": _YES, "normalize": _YES},
        "tokens_select": {
            "pattern!": "patterns",
            "window": [1, [0, 2]],
            "startpos": [2, -3],
            "apply_if": "mask",
            **_SELECTING,
            **_MATCHING,
        },
        "tokens_compound": {
            "pattern!": "patterns",
            "join": [False],
            "keep_unigrams": _YES,
            "window": [1, [0, 2]],
            "apply_if": "mask",
            **_MATCHING,
        },
        "tokens_lookup": {"exclusive": [False], "nomatch": ["none"], **_LOOKUP, **_NESTING},
        "tokens_annotate": {"marker": ["+"], **_LOOKUP, **_NESTING},
        "tokens_tolower": {"keep_acronyms": _YES},
        "tokens_toupper": {},
        "tokens_wordstem": {"language": ["german", "russian"]},
        "tokens_ngrams": {"n": [[1, 2], 3], "skip": [[0, 1]], "apply_if": "mask"},
        "tokens_replace": {
            "pattern!": [["tax*", "the"], R.phrase(["the *", "war"])],
            "replacement!": [["x", "war"], R.phrase(["p q", "r"])],
            "apply_if": "mask",
        },
        "tokens_split": {"separator!": ["-", "a", "_"], "remove_separator": [False]},
        "tokens_segment": {"pattern!": [["tax*", "."], R.phrase("the war"), "*a*"], **_CUTTING},
        "tokens_chunk": {"size!": [3, 5], "overlap": [1, 2]},
        "tokens_group": _GROUPING,
        "tokens_sample": _SAMPLING,
        "tokens_subset": {"min_ntoken": [3], **_SUBSETTING},
        "tokens_trim": {"padding": _YES, **_TRIMMING},
        "kwic": {"pattern!": "patterns", "window": [0, 2], **_MATCHING},
        "index": {"pattern!": "patterns", **_MATCHING},
        "fcm": {"context": ["window"], "count": ["boolean"], "window": [2], "tri": [False]},
        "ntype": {"remove_padding": _YES},
    },
    ps.Dfm: {
        "dfm_select": {"pattern!": "patterns", **_SELECTING, **_MATCHING},
        "dfm_lookup": {"exclusive": [False], "capkeys": _YES, **_LOOKUP},
        "dfm_trim": _TRIMMING,
        "dfm_group": {"force!": _YES, **_GROUPING},
        "dfm_sample": _SAMPLING,
        "dfm_subset": {"min_ntoken": [3], **_SUBSETTING},
        "dfm_weight": {"scheme!": ["prop", "logcount", "boolean"], "force!": _YES},
        "dfm_tfidf": {"force!": _YES, "scheme_df": ["inversemax", "count"]},
        "dfm_sort": {"decreasing": [False], "margin": ["documents", "both"]},
        "dfm_match": {"features!": [["war", "zebra", "tax"], ["the"]]},
        "dfm_replace": {"pattern!": [["tax", "war"]], "replacement!": [["war", "x"]]},
        "dfm_wordstem": {},
        "dfm_toupper": {},
        "dfm_compress": {},
        "docfreq": {"scheme": ["inverse", "inverseprob"]},
        "topfeatures": {"n": [3], "scheme": ["docfreq"], "decreasing": [False]},
        "printed": {},
    },
}
_TOKENIZING = {
    **{f"remove_{kind}": _YES for kind in ("punct", "symbols", "numbers", "url")},
    **{f"split_{kind}": _YES for kind in ("hyphens", "tags", "elisions")},
    "padding": _YES,
    "normalize": _YES,
    "what": ["word", "word", "word", "fasterword", "fastestword", "character", "sentence"],
}
_NEXT_KIND = {
    ps.Corpus: ("tokens", _TOKENIZING),
    ps.Tokens: ("dfm", {"tolower": [False], "remove_padding": _YES}),
}


class _Chance(random.Random):
    """Draws inputs and arguments."""

    def corpus(self) -> Call:
        count = self.randint(2, 5)
        texts = [
            "".join(self.choice(_WORDS) + self.choice(_GAPS) for _ in range(size))
            for size in (self.choice([0, 3, 8, 14, 20]) if i else 12 for i in range(count))
        ]
        party = R.factor(self.choices("LRR", k=count), ["R", "X", "L"])
        return R.frame(
            {"text": texts, "party": party, "year": self.choices([1, 2, 10], k=count)}
        ).corpus()

    def phrases(self, x: Any) -> list[str]:
        sizes = self.choices([1, 1, 2, 2, 3], k=self.randint(1, 4))
        return [" ".join(self.choices([*_PATTERNS, *["*"] * (n > 1) * 4], k=n)) for n in sizes]

    def patterns(self, x: Any) -> Any:
        return self.choice(
            [self.sample(_PATTERNS, 3), R.phrase(self.phrases(x)), self.dictionary(x)]
        )

    def dictionary(self, x: Any) -> Call:
        return R.dictionary(
            {"k": self.phrases(x), "m": {"p": self.phrases(x), "q": self.phrases(x)}}
        )

    def mask(self, x: Any) -> list[bool]:
        return self.choices([True, False], k=len(x))

    def step(self, chain: Call, x: Any) -> Call:
        name, choices = self.choice(list(_VERBS[type(x)].items()))
        share = (
            1 if chain.function == "corpus_sample" else 0.6 if isinstance(x, ps.Corpus) else 0.25
        )
        if type(x) in _NEXT_KIND and self.random() < share:  # R misjoins a reordered corpus
            name, choices = _NEXT_KIND[type(x)]
        arguments = {
            key.rstrip("!"): getattr(self, how)(x) if isinstance(how, str) else self.choice(how)
            for key, how in choices.items()
            if key.endswith("!") or self.random() < 0.3
        }
        if name == "fcm" and any(call.function == "tokens_lookup" for call in calls(chain)):
            arguments.pop("context", None)  # R puts these counts under the wrong keys
        return Call(name, (chain,), arguments)


def random_chain(seed: int) -> list[Call]:
    """Return a chain with each of its beginnings, from the shortest."""
    chance = _Chance(seed)
    links = [chance.corpus()]
    x = run.result(links[0])
    for _ in range(chance.randint(2, 7)):
        links.append(link := chance.step(links[-1], x))
        try:
            x = run.result(Call(link.function, (x,), link.kwargs))
        except ValueError, TypeError, LookupError:
            break
        # R mistreats tokens with a single type, and objects with no documents or features.
        if (
            type(x) not in _VERBS
            or not len(x)
            or len(getattr(x, "types", getattr(x, "features", "ab"))) < 2
        ):
            return links[:-1] if type(x) in _VERBS else links
    return links


def _differences(chains: list[Call]) -> list[str | None]:
    return [mismatch(run.answer(c), a) for c, a in zip(chains, live.answers(chains), strict=True)]


def search(seeds: range) -> Iterator[tuple[int, Call, str]]:
    """Yield the seed, the first link that differs, and how, for each chain that differs."""
    chains = {seed: random_chain(seed) for seed in seeds}
    ends = _differences([links[-1] for links in chains.values()])
    suspects = [(s, link) for s, end in zip(seeds, ends, strict=True) if end for link in chains[s]]
    reported = set()
    for (seed, link), found in zip(
        suspects, _differences([link for _, link in suspects]), strict=True
    ):
        if found and seed not in reported:
            reported.add(seed)
            yield seed, link, found


if __name__ == "__main__":
    count, first = int(sys.argv[1]), int([*sys.argv, "0"][2])
    differing = list(search(range(first, first + count)))
    kinds = {
        (link.function, how.split(":")[0].split("[")[0]): (seed, link, how)
        for seed, link, how in sorted(differing, key=lambda d: -len(repr(d[1])))
    }
    for seed, link, how in kinds.values():
        print(f"seed {seed}: {link}\n  {how}\n")
    print(f"{len(differing):,} of {count:,} chains differ, in {len(kinds)} kinds")
