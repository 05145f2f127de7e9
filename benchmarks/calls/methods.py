"""Seed words, labelling, spectra, lattices and the geographic dictionary."""

import re
from typing import Any

from benchmarks.calls import Call, alone


def capitalised(text: str) -> list[str]:
    """Stand in for a model of named entities, whose time would hide all else."""
    return re.findall(r"(?<=\w )[A-ZА-Я]\w+|[ァ-ヶー]{3,}", text)


def concepts_covers(table: Any) -> list[Any]:
    import concepts

    names = [f"g{row}" for row in range(len(table))], list(table.columns)
    lattice = concepts.Context(*names, table.to_numpy().tolist()).lattice
    return [(upper, lower) for upper in lattice for lower in upper.lower_neighbors]


def built_afresh(lang: str) -> Any:
    """Return `geo_dictionary()` as its first call does, before it has kept anything."""
    from polisemi.methods.geo import cities, dictionary

    cities.main_cities.cache_clear()
    dictionary._built.cache_clear()
    return dictionary.geo_dictionary(lang)


OBJECTS = {
    "seed_topics": "list(dict.fromkeys(key.partition('.')[0] for key in seed_lists))",
    "proposed": "dictionary({seed_topics[0]: topfeatures(some_x, 3).index.tolist()})",
    "seed_labels": "keyword_topics(some, seeds).astype('str').tolist()",
    "few_classified": "classify(few, seeds, language=lang)",
    "scheme": "{key: ' '.join(top) for key, top in as_list(newsmap_fit, 200).items()}",
    "scheme_book": "codebook(scheme, language=lang)",
    "scheme_labels": "label_topics(rough_lda, scheme_book)",
    "expert_sheets": "[coding_sheet(scheme_labels).assign(first=key) for key in list(scheme)[:3]]",
    "labelled_rows": "docvars(units).assign(topic=predict(hmm_fit).array)",
    "labelled_file": "saved_as(write_table, labelled_rows.assign(code=labelled_rows.topic.shift()),"
    " folder / 'topics.csv')",
    "stopword_file": "saved_as(write_table, pd.DataFrame({'word': stopwords('en')}),"
    " folder / 'stopwords.csv')",
    "eras": "{'early': (None, int(frame.year.min())), 'late': (int(frame.year.min()) + 1, None)}",
    "viewpoints": "spectrum(labelled_rows, period=eras)",
    "largest_topic": "topics(rough_lda).mode()[0]",
    "stem_context": "formal_context(few, top=10, language=lang)",
    "small_context": "formal_context(few[:60], top=8, language=lang).to_pandas()",
    "stem_lattice": "concept_lattice(stem_context)",
}

CALLS = [
    Call(
        "screen_seeds(some_x, some, seeds, proposed).afe_change.to_numpy()",
        r="own <- as.list(seeds);"
        " entropy <- function(keys) afe(some_x, dfm(tokens_lookup(some, dictionary(keys))));"
        " sapply(proposed[[1]], function(word) entropy(c(own, setNames(list(word),"
        " names(proposed))))) - entropy(own)",
        label="screen_seeds(some_x, some, seeds, proposed)",
        inputs=("short", "un", "un10", "tweets", "long", "ja", "ru"),  # R takes long over patterns
    ),
    Call(
        "list(concept_lattice(small_context).covers.upper)",
        peer="concepts: concepts_covers(small_context)",
        label="concept_lattice(small_context).covers",
    ),
    *alone("""
        classify(few, seeds, language=lang)
        classify(few, seeds, language=lang, smooth=True)
        predict(few_classified, few)
        seed_coverage(words, seeds, by="seed")
        keyword_topics(words, seeds)
        screen_seeds(seed_x, words, seeds)
        suggest_seeds(some_x, some, seeds)
        add_seeds(seeds, proposed)
        review_seeds(few, seeds, language=lang)
        prepare_texts(few, seeds, language=lang)
        find_topics(few, 5, language=lang, max_iter=100, seed=1)
        topic_overview(rough_lda)
        label_tables(scheme_labels, rough_lda)
        spectrum_tables(viewpoints)
        read_results(labelled_file)
        read_stopwords(stopword_file)
        evaluate_file(labelled_file, "code", seed=1)
        smooth_topics(newsmap_fit, type="top")
        experiment_coverage(some_x, some, seeds, seed_labels, runs=2, seed=1)
        experiment_afe(some_x, some, seeds, proposed, seed_labels, runs=3, seed=1)
        experiment_selection(some_x, some, seeds, proposed, seed_labels)
        experiment_smoothing(wordmap_fit, seed_labels)
        codebook(scheme, language=lang)
        as_dictionary(scheme_book, texts=seed_x)
        label_topics(rough_lda, scheme_book)
        coding_sheet(rough_lda)
        expert_agreement(scheme_labels, expert_sheets)
        scheme_labels.apply(rough_lda)
        corpus_passages(few)
        common_words(words)
        subtopics(rough_lda, largest_topic, 4, newdata=dated_x, max_iter=100, seed=1)
        spectrum(labelled_rows, period=eras)
        spectrum(labelled_rows, period=eras).intervals()
        spectrum(labelled_rows).turning_points()
        viewpoints.proximity()
        viewpoints.distances()
        viewpoints.shifts()
        viewpoints.statements()
        spectrum_network(viewpoints, "late")
        formal_context(few, top=10, language=lang)
        formal_context(few, dictionary=seeds)
        formal_context(rough_lda)
        entity_mentions(few, capitalised)
    """),
    *alone(
        """
        concept_lattice(stem_context).concepts
        lattice_prune(stem_lattice, 30).covers
        """,
        power=2,
    ),
    Call("built_afresh(lang)", label="geo_dictionary(lang)", inputs=("short", "ja", "ru")),
]
