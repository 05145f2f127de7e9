"""Corpora, strings, tokens and patterns, and the objects that the other areas start from."""

from typing import Any

from benchmarks.calls import Call, beside_r

TRUE, FALSE = True, False


def c(*items: Any) -> list[Any]:
    return list(items)


def rev(items: list[Any]) -> list[Any]:
    return items[::-1]


def tenth(x: Any) -> Any:
    """Return every tenth document, or all of a few, for calls that would take too long on all."""
    return x if len(x) <= 100 else x[::10]


OBJECTS = {
    "frame": "pd.read_parquet(folder / 'speeches.parquet')",  # doc_id, country, year, text
    "seeds": "dictionary(file=folder / 'seeds.yml')",
    "lang": "name if name in ('ja', 'ru') else 'en'",
    "stop_words": "stopwords(lang, source='marimo' if lang == 'ja' else 'snowball')",
    "speeches": "corpus(frame)",
    "few": "tenth(speeches)",
    "sentences": "corpus_reshape(speeches)",
    "units": "speeches if name == 'long' else sentences",
    "recent": "np.arange(len(units)) >= len(units) // 2",
    "countries": "docvars(units, 'country').tolist()",
    "toks": "tokens(units)",
    "words": "tokens_remove(tokens(toks, remove_punct=True), stop_words)",
    "some": "tenth(words)",
    "long": "tokens_group(words)",
    "few_long": "tenth(long)",
    "texts": "list(few)",
    "strings": "[token for row in as_list(few_long).values() for token in row]",
    "lists": "as_list(some)",
    "common": "topfeatures(dfm(some), 2).index.tolist()",
    "word": "common[0]",
    "prefix": "word[:2] + '*'",
    "seed_lists": "as_list(seeds)",
    "seed_words": "[value for key in seed_lists.values() for value in key]",
    "split_seeds": "[value.split() for value in seed_words]",
    "unsplit": "dictionary({k: [w for w in v if ' ' not in w] for k, v in seed_lists.items()})",
    "places": "dictionary(file=data / 'dictionaries' / 'newsmap_english.yml')",
    "halves": "[words[: len(words) // 2], words[len(words) // 2 :]]",
    "first": "halves[0]",
    "second": "halves[1]",
    "hits": "kwic(some, word)",
    "found": "index(some, word)",
}

CALLS = [
    *beside_r("""
        corpus(frame)
        corpus(texts)
        corpus_reshape(speeches, "sentences")
        corpus_reshape(speeches, "paragraphs")
        corpus_reshape(sentences, "documents")
        corpus_subset(units, recent)
        corpus_sample(sentences, seed=1)
        corpus_group(units, countries)
        corpus_segment(speeches, word, valuetype="fixed")
        corpus_trim(few, min_ntoken=10)
        summary(speeches)
        docnames(sentences)
        docid(sentences)
        segid(sentences)
        docvars(sentences)
        ndoc(sentences)
        meta(sentences)
        head(sentences)
        tail(sentences)
    """),
    Call("corpus_chunk(few[:100], 100)", r="corpus_chunk(head(few, 100), 100)"),
    Call("as_character(sentences)", r="as.character(sentences)"),
    *beside_r("""
        char_segment(texts, word, valuetype="fixed")
        char_trim(texts, min_ntoken=10)
        char_tolower(texts)
        char_toupper(texts)
        char_wordstem(strings)
        char_ngrams(strings, 2)
        char_select(strings, prefix)
        char_keep(strings, prefix)
        char_remove(strings, stop_words)
        nsentence(few)
    """),
    *(
        Call(f"{function}(texts)", r=f"quanteda:::{function}(texts)")
        for function in (
            "normalize_characters",
            "tokenize_character",
            "tokenize_fasterword",
            "tokenize_fastestword",
            "tokenize_paragraph",
            "tokenize_sentence",
            "tokenize_word1",
            "tokenize_word2",
            "tokenize_word3",
            "tokenize_word4",
        )
    ),
    *beside_r("""
        tokens(units, remove_punct=TRUE)
        tokens(few, what="fasterword")
        tokens(few, what="character")
        tokens(toks, remove_punct=TRUE)
        tokens_tolower(toks)
        tokens_toupper(toks)
        tokens_select(toks, seeds, window=5)
        tokens_keep(toks, prefix)
        tokens_remove(toks, stop_words, padding=TRUE)
        tokens_compound(toks, seeds)
        tokens_lookup(toks, seeds)
        tokens_lookup(some, places, levels=3, nested_scope="dictionary")
        tokens_annotate(toks, seeds)
        tokens_ngrams(words, 2)
        tokens_skipgrams(few_long, 2, c(0, 1))
        tokens_wordstem(words)
        tokens_replace(toks, common, rev(common))
        tokens_split(toks, "-")
        tokens_segment(long, word)
        tokens_chunk(long, 20)
        tokens_group(words, countries)
        tokens_sample(words, seed=1)
        tokens_subset(words, recent)
        tokens_trim(words, min_termfreq=2)
        kwic(some, seeds)
        index(toks, seeds)
        ntoken(toks)
        ntype(toks)
        types(toks)
        concatenator(toks)
        phrase(seed_words)
        dictionary(seed_lists)
        dictionary_tokenize(unsplit)
        flatten_dictionary(places)
        stopwords("en")
    """),
    Call("as_corpus(speeches)", r="as.corpus(speeches)"),
    Call("concat(first, second)", r="c(first, second)"),
    Call("as_tokens(lists)", r="as.tokens(lists)"),
    Call("as_list(some)", r="as.list(some)"),
    Call("as_phrase(split_seeds)", r="as.phrase(split_seeds)"),
    Call("as_dictionary(seeds)", r="as.dictionary(seeds)"),
    Call("as_yaml(seeds)", r="as.yaml(seeds)"),
    *(
        Call(f"is_{kind}({given})", r=f"is.{kind}({given})")
        for kind, given in {
            "corpus": "few",
            "tokens": "some",
            "dictionary": "seeds",
            "kwic": "hits",
            "index": "found",
        }.items()
    ),
]
