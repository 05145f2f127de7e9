"""The inputs on which every call is timed. Each is a table of texts and a seed dictionary."""

import re
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

import polisemi as ps

Input = tuple[pd.DataFrame, ps.Dictionary]
_TWEET_EXTRAS = ["#{}", "@{}_{}", "https://example.org/{}{}", "{}!!!", "{} 😀", "🇺🇸 {}", "{}…"]


def _speeches(data: Path, first: int, last: int) -> Input:
    years = [("year", ">=", first), ("year", "<=", last)]
    frame = pd.read_parquet(data / "ungdc" / "ungdc.parquet", filters=years)
    seeds = ps.dictionary(file=data / "dictionaries" / "un_topics_watanabe_zhou.yml")
    return frame[["doc_id", "country", "year", "text"]], seeds


def _table(texts: list[str]) -> pd.DataFrame:
    """Give texts made-up authors and years, so that each of a few authors has several years."""
    rows = np.arange(len(texts))
    authors = rows % min(len(rows) // 3, 200)
    return pd.DataFrame(
        {
            "doc_id": [f"text{row}" for row in rows],
            "country": [f"C{author}" for author in authors],
            "year": 2000 + rows * min(len(rows) // 3, 20) // len(rows),
            "text": texts,
        }
    )


def _short(data: Path) -> Input:
    frame, seeds = _speeches(data, 2017, 2017)
    sentences = [list(ps.corpus_reshape(ps.corpus(text))) for text in frame.text[:10]]
    return _table([" ".join(speech[:: len(speech) // 3][:3]) for speech in sentences]), seeds


def _un(data: Path) -> Input:
    return _speeches(data, 1991, 2017)


def _ten_times(data: Path) -> Input:
    frame, seeds = _un(data)
    return pd.concat(frame.assign(doc_id=frame.doc_id + f"_{i}") for i in range(10)), seeds


def _tweets(data: Path) -> Input:
    """Sentences of the 1970s, cut short, with tags, names, links and emoji."""
    frame, seeds = _speeches(data, 1973, 1975)
    random, texts = np.random.default_rng(1), []
    for sentence in list(ps.corpus_reshape(ps.corpus(frame)))[:40_000]:
        words = sentence.split()[: random.integers(5, 25)] or ["RT"]
        for extra in random.choice(_TWEET_EXTRAS, 2):
            place = random.integers(len(words))
            words[place] = extra.format(words[place], random.integers(5000))
        texts.append(" ".join(words))
    return _table(texts), seeds


def _long(data: Path) -> Input:
    """The speeches of 1980 as one text, and nine short ones."""
    frame, seeds = _speeches(data, 1980, 1980)
    return _table(["\n\n".join(frame.text), *_short(data)[0].text[1:]]), seeds


def _made_up(data: Path, code: str, language: str, space: str, stop: str) -> Input:
    """Passages of the Universal Declaration of Human Rights in random order, with place names.

    A tenth of the words are spliced from two, so that the vocabulary grows as in real text.
    """
    [declarations] = ps.read_rdata(
        data / "r_objects" / "quanteda.corpora__data_corpus_udhr.rda"
    ).values()
    [words] = ps.as_list(ps.tokens(declarations[[code]], remove_punct=True)).values()
    places = ps.dictionary(file=data / "dictionaries" / f"newsmap_{language}.yml")
    seeds = ps.flatten_dictionary(places, levels=1)
    names = [name.replace("*", "") for key in ps.as_list(seeds).values() for name in key]
    random = np.random.default_rng(1)

    def word(place: int) -> str:
        other = words[random.integers(len(words))]
        return words[place] if random.random() > 0.1 else words[place][:-2] + other[-3:]

    def passage() -> str:
        start = random.integers(len(words) - 10)
        return space.join(map(word, range(start, start + random.integers(4, 10))))

    def sentence() -> str:
        parts = [passage(), names[random.integers(len(names))].title(), passage()]
        text = space.join(parts)
        return text[0].upper() + text[1:] + stop

    return _table([space.join(sentence() for _ in range(60)) for _ in range(500)]), seeds


def _patterns(data: Path) -> Input:
    """Words, beginnings, endings and phrases under 20 keys, on the speeches of 1985-1986."""
    frame, _ = _speeches(data, 1985, 1986)
    words = re.findall(r"\b[a-z]{4,}\b", " ".join(frame.text))
    random, patterns = np.random.default_rng(1), dict[str, None]()
    while len(patterns) < 10_000:
        place = random.integers(len(words) - 1)
        one, two = words[place : place + 2]
        forms = [two, one, f"{one[:6]}*", f"*{one[-6:]}", f"{one} {two}", f"{one[:5]}* {two[:5]}*"]
        patterns[forms[random.integers(len(forms))]] = None
    return frame, ps.dictionary({f"key{i}": list(patterns)[i::20] for i in range(20)})


INPUTS: dict[str, Callable[[Path], Input]] = {
    "short": _short,
    "un": _un,
    "un10": _ten_times,
    "tweets": _tweets,
    "long": _long,
    "ja": lambda data: _made_up(data, "jpn", "japanese", "", "。"),
    "ru": lambda data: _made_up(data, "rus", "russian", " ", "."),
    "patterns": _patterns,
}


def write(name: str, data: Path, folder: Path) -> None:
    """Put speeches.parquet and seeds.yml into a new folder."""
    frame, seeds = INPUTS[name](data)
    folder.mkdir()
    frame.to_parquet(folder / "speeches.parquet", index=False)
    (folder / "seeds.yml").write_text(ps.as_yaml(seeds), encoding="utf-8")
