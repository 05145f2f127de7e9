"""What the ported packages export, and which of that has no Python function of the same name."""

import json
from pathlib import Path

EXPORTS: dict[str, list[str]] = json.loads(Path(__file__).with_suffix(".json").read_text("utf-8"))

# The releases whose answers polisemi gives.
VERSIONS = {
    "quanteda": "4.4",
    "stopwords": "2.3",
    "newsmap": "0.9.2",
    "seededlda": "1.4.4",
    "quanteda.textstats": "0.97.3",
    "wordmap": "0.9.5",
    "quanteda.textmodels": "0.9.10",
    "LSX": "1.5.2",
    "quanteda.textplots": "0.96.1",
    "quanteda.sentiment": "0.4",
    "nsyllable": "1.0.1",
    "stm": "1.3.7",
    "keyATM": "0.5.4",
}

# R's settings as they are unless a script changes them.
DEFAULTS = {
    "RNGkind": "Mersenne-Twister, Inversion, Rejection",
    "quanteda_base_compname": "comp",
    "quanteda_base_docname": "text",
    "quanteda_base_featname": "feat",
    "quanteda_language_stemmer": "english",
    "quanteda_pattern_hashtag": r"#[\p{L}\p{N}_]+#?",
    "quanteda_pattern_username": "@[a-zA-Z0-9_]+",
    "quanteda_tokens_block_size": "100000",
    "quanteda_tokens_locale": "en_US@ss=standard",
    "quanteda_tokens_tokenizer_word": "word4",
    "seededlda_residual_name": "other",
    "wordmap_residual_name": "other",
}

# For each: the function or helper that its cases call, and how it is written in Python.
SPELT = {
    "coefficients.textmodel_wordfish": ("coef", "coef"),
    "coefficients.textmodel_ca": ("coef", "coef"),
    "coefficients.textmodel_lsa": ("coef", "coef"),
    "plot.estimateEffect": ("textplot_estimateEffect", "textplot_estimateEffect"),
    "coefficients.textmodel_lss": ("coef", "coef"),
    "concat": ("concatenator", "concatenator"),
    "docnames<-": ("with_docnames", "x.with_docnames"),
    "rownames<-": ("with_docnames", "x.with_docnames"),
    "docvars<-": ("with_docvars", "x.with_docvars"),
    "meta<-": ("with_meta", "x.with_meta"),
    "polarity<-": ("with_polarity", "x.with_polarity"),
    "valence<-": ("with_valence", "x.with_valence"),
    "print": ("printed", "x.print"),
    "show": ("printed", "x.print"),
}

NOT_PORTED = {
    "checkBeta": "it is not written. `model.phi > 0.99` finds such words",
    "cloud": "it is not written. `textplot_terms()` draws a topic's words",
    "multiSTM": "its comparison of local modes is not written",
    "permutationTest": "its refits on shuffled treatments are not written",
    "plotQuote": "it is not written. `findThoughts()` prints the texts",
    "plotRemoved": "it is not written. `prepDocuments()` counts what a threshold removes",
    "plotTopicLoess": "it needs R's loess. `textplot_estimateEffect()` draws a spline",
    "topicLasso": "its cross-validated lasso is not written",
    **dict.fromkeys(("readLdac", "writeLdac"), "files of LDA-C are not supported"),
    **dict.fromkeys(("toLDAvis", "toLDAvisJson"), "they need R's LDAvis"),
    "keyATMvb": "its authors mark it as experimental. Use `keyATM()`",
    "multiPGreg": "its Pólya-Gamma draws turn on the rounding errors of R's weighted counts",
}

# What a ported function lacks.
IN_PART = {
    "textmodel_lss": "on a dfm: it trains no GloVe or word2vec, for lack of a library",
    "as.textmodel_lss": "not from the models of R's wordvector",
    "keyATM": 'not with `covariates_model = "PG"` (see `multiPGreg`), whose fits are only read',
}

_REASONS = {
    "Marked internal in R: parts of `labelTopics`.": "calcfrex calclift calcscore js.estimate",
    "It is written within a [formula](stm.md#formulas).": "s",
    "It calls R's tm. Use `tokens` and `dfm`, which `stm` takes.": "textProcessor",
    "It converts other packages' matrices. Use `as_dfm`, which `stm` takes.": "readCorpus",
    "R's pipe. Use `x.pipe(f)`.": "%>%",
    "An S4 group of operators. A Dfm has Python's own.": "Compare",
    "Tokens here are always in compact form.": "as.tokens_xptr is.tokens_xptr",
    "It makes an object for R's torch. `x.ids` and `x.offsets` are NumPy arrays.": "as.tensor",
    "Break rules of your own cannot be loaded. Pass a function as `what=`.": (
        "breakrules_get breakrules_reset breakrules_set tokenize_custom"
    ),
    "It removes marks that only R's tokenizer leaves.": "tokens_restore",
    "An argument check for authors of R packages.": (
        "check_character check_double check_integer check_logical"
    ),
    "Marked internal in R: the matcher behind the verbs.": (
        "object2fixed object2id pattern2fixed pattern2id"
    ),
    "Marked internal in R: the engine behind similarities and distances.": "textstat_proxy",
    "Marked internal in R: it only sets a class for printing.": (
        "as.coefficients_textmodel as.statistics_textmodel as.summary.textmodel"
    ),
    "It makes a graph for R's packages. networkx takes an Fcm's `matrix`.": "as.igraph as.network",
    "Deprecated in LSX. Use `textstat_summary`.": "diagnosys",
    "Marked internal in R. NumPy has `max(axis=1)`.": "rowMaxs",
    "It reports on R's threading library.": "info_tbb",
    "Phrases are lists of lists of words.": "is.phrase",
    "There are no global options. Those that change results are arguments.": "quanteda_options",
    "Defunct in quanteda 4. Use `as_character`.": "texts texts<-",
}
NOT_APPLICABLE = {name: reason for reason, names in _REASONS.items() for name in names.split()}

# A picture has no answer to compare. For each: the function that draws it here.
PLOTS = {
    "textplot_influence": "textplot_influence",
    "save_fig": "save_plot",
    "plot.STM": "textplot_stm",
    "plot.searchK": "textplot_searchK",
    "plot.topicCorr": "textplot_topicCorr",
    "plotModels": "textplot_selectModel",
    "topicQuality": "topicQuality",
    "textplot_keyness": "textplot_keyness",
    "textplot_network": "textplot_network",
    "textplot_scale1d": "textplot_scale1d",
    "textplot_simil": "textplot_simil",
    "textplot_terms": "textplot_terms",
    "textplot_wordcloud": "textplot_wordcloud",
    "textplot_xray": "textplot_xray",
}
