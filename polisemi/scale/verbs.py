"""What each public function does with partitions."""

import inspect
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from polisemi._corpus.create import corpus
from polisemi._corpus.object import Corpus
from polisemi._corpus.reshape import corpus_reshape, cut
from polisemi._dfm.algebra import colSums
from polisemi._dfm.compress import dfm_tolower, dfm_toupper
from polisemi._dfm.counts import featnames, nfeat
from polisemi._dfm.create import dfm
from polisemi._dfm.frequencies import docfreq, featfreq, topfeatures
from polisemi._dfm.lookup import dfm_lookup
from polisemi._dfm.match import dfm_match
from polisemi._dfm.object import Dfm
from polisemi._dfm.replace import dfm_replace
from polisemi._dfm.select import dfm_keep, dfm_remove, dfm_select
from polisemi._dfm.trim import dfm_trim
from polisemi._dfm.wordstem import dfm_wordstem
from polisemi._tokens.case import lowered, tokens_tolower, tokens_toupper
from polisemi._tokens.compound import tokens_compound
from polisemi._tokens.counts import ntoken, ntype, types
from polisemi._tokens.create import tokens
from polisemi._tokens.lookup import tokens_lookup
from polisemi._tokens.ngrams import tokens_ngrams, tokens_skipgrams
from polisemi._tokens.object import Tokens, check_tokens
from polisemi._tokens.replace import tokens_replace
from polisemi._tokens.select import tokens_keep, tokens_remove, tokens_select
from polisemi._tokens.split import tokens_split
from polisemi._tokens.trim import tokens_trim
from polisemi._tokens.wordstem import tokens_wordstem
from polisemi.interface import check
from polisemi.interface.messages import note, plural
from polisemi.interface.parts import refuse_on_partitions
from polisemi.interface.types import TextUnit
from polisemi.io.tables.write import write_table
from polisemi.methods.prepare import prepare_texts
from polisemi.methods.seeds.classify import classify
from polisemi.methods.seeds.screen import screen_seeds
from polisemi.methods.seeds.smooth import smooth_topics
from polisemi.models.hmm.fit import textmodel_seededhmm
from polisemi.models.lda.fit import textmodel_lda, textmodel_seqlda
from polisemi.models.lda.seeded import textmodel_seededlda
from polisemi.models.newsmap.fit import afe, textmodel_newsmap
from polisemi.models.newsmap.wordmap import textmodel_wordmap
from polisemi.objects.accessors import docid, docvars, meta, ndoc, segid
from polisemi.scale import lda, steps, tasks  # noqa: F401 (the first two register their methods)
from polisemi.scale.create import partition
from polisemi.scale.matrix import PartitionedDfm
from polisemi.scale.partitioned import Partitioned, mapped
from polisemi.scale.write import write_partitions

Verb = Callable[..., Any]

_METHODS: dict[str, Verb] = {}
_WHOLE = "leave it out, or call compute() first"


def method_for(verb: Verb) -> Verb:
    """Return the method of a public function for partitions, or one that says there is none."""
    return partial(_dispatch, verb.__name__)


def _dispatch(name: str, x: Any, /, *args: Any, **options: Any) -> Any:
    if name not in _METHODS:
        raise TypeError(
            f"{name}() does not run on partitions: call compute() first, if it fits in memory"
        )
    if not isinstance(x, Partitioned) and name not in ("corpus", "partition"):
        raise TypeError(f"{name}() does not take a Dask {type(x).__name__}: call corpus() first")
    return _METHODS[name](x, *args, **options)


def _serves[F: Callable[..., Any]](*verbs: Verb) -> Callable[[F], F]:
    """Register a method for these verbs. It gets the verb, and then the verb's arguments."""

    def register(method: F) -> F:
        _METHODS.update({verb.__name__: partial(method, verb) for verb in verbs})
        return method

    return register


@_serves(partition, dfm_trim, docfreq, afe, prepare_texts, screen_seeds, classify)
@_serves(textmodel_lda, textmodel_seededlda, textmodel_seqlda)
@_serves(textmodel_newsmap, textmodel_wordmap, textmodel_seededhmm)
def _itself(verb: Verb, *args: Any, **options: Any) -> Any:
    """These are written with `interface.parts`, or ask a dfm only about its features."""
    return inspect.unwrap(verb)(*args, **options)


@_serves(corpus)
def _corpus(verb: Verb, x: Any, *, meta: Any = None, **options: Any) -> Partitioned:
    if others := options.keys() - inspect.signature(partition).parameters:
        raise TypeError(f"{min(others)} cannot be used on partitions: add a column to the table")
    texts = partition(x, **options)
    return texts if meta is None else _by_document(Corpus.with_meta, texts, meta)


@_serves(tokens, tokens_select, tokens_keep, tokens_remove, tokens_compound, tokens_replace)
@_serves(tokens_tolower, tokens_toupper, tokens_wordstem, tokens_split)
@_serves(tokens_ngrams, tokens_skipgrams, ntoken, ntype, docvars, docid, segid)
def _by_document(verb: Verb, x: Any, *args: Any, **options: Any) -> Partitioned:
    """Run a verb on each partition. A trial on no documents checks its arguments at once."""
    listed = {name: check.is_vector(options.get(name)) for name in ("startpos", "endpos")}
    refuse_on_partitions(x, _WHOLE, apply_if=options.get("apply_if"))
    refuse_on_partitions(x, "give one number for all documents", **listed)
    if verbose := options.get("verbose", False) is True:
        options["verbose"] = False
    template = verb(_template(x), *args, **options)
    if verbose:
        note(f"{verb.__name__}() will run on {plural(len(x.sizes), 'partition')}")
    result = mapped(verb, x, *args, **options)
    return replace(result, template=template if isinstance(template, Corpus | Tokens) else None)


def _template(x: Partitioned) -> Any:
    if x.template is None:
        raise TypeError("x must be a partitioned corpus, tokens or dfm, got a partitioned result")
    return x.template


@_serves(tokens_lookup)
def _lookup(verb: Verb, x: Any, dictionary: Any, **options: Any) -> Partitioned:
    result = _by_document(verb, x, dictionary, **options)
    if dictionary.rules.cased:
        dictionary.rules.check_case(types(x))
    return result


@_serves(corpus_reshape)
def _reshape(verb: Verb, x: Any, to: TextUnit = "sentences", **options: Any) -> Partitioned:
    """Reshape at once, for the new sizes, and because one split document renames them all."""
    result = _by_document(verb, x, to, **options)
    if to == x.template.metadata.object["unit"]:
        return result
    pairs = mapped(_reshaped, x, to, options.get("use_docvars", True)).persist()
    outline = tasks.computed(mapped(_outline, pairs).parts, f"Making {to}")
    parts = mapped(_renamed, pairs, any(split for _, split in outline), result.template).parts
    return Partitioned(parts, [size for size, _ in outline], result.template)


def _reshaped(x: Corpus, to: TextUnit, use_docvars: bool) -> tuple[Corpus, bool]:
    x = x if use_docvars else x.with_docvars(None)
    return (corpus_reshape(x, to), False) if to == "documents" else cut(x, to)


def _outline(pair: tuple[Corpus, bool]) -> tuple[int, bool]:
    return len(pair[0]), pair[1]


def _renamed(pair: tuple[Corpus, bool], any_split: bool, template: Corpus) -> Corpus:
    x, split = pair
    documents = x.documents.numbered() if any_split and not split else x.documents
    return replace(x, documents=documents, metadata=template.metadata)


@_serves(dfm)
def _dfm(verb: Verb, x: Any, *, verbose: bool = False, **options: Any) -> PartitionedDfm:
    check.flags(verbose=verbose)
    template = verb(_template(x), **options)
    if isinstance(x, PartitionedDfm):
        result = _by_feature(verb, x, **options)
    elif x.template.metadata.object["what"] == "dictionary" and options.get("tolower", True):
        keys = _dfm(verb, x, **options | {"tolower": False})  # equal keys keep their columns
        names = tuple(lowered(keys.features))
        held = mapped(replace, keys, features=names).parts
        result = replace(keys, held=held, template=replace(keys.template, features=names))
    else:
        result = PartitionedDfm.of(mapped(verb, x, **options), template)
    if verbose:
        note("dfm() made a {:,} x {:,} sparse matrix".format(*result.shape))
    return result


@_serves(dfm_select, dfm_keep, dfm_remove, dfm_lookup, dfm_replace, dfm_match)
@_serves(dfm_tolower, dfm_toupper, dfm_wordstem)
def _by_feature(verb: Verb, x: Any, *args: Any, **options: Any) -> PartitionedDfm:
    """Run a verb that picks or adds up features. On their totals, it shows the new features."""
    model: Dfm = _on_totals(verb, x, *args, **options)
    options.pop("verbose", None)
    dfms = mapped(Dfm.match_features, mapped(verb, x, *args, **options), model.features)
    result = PartitionedDfm.of(dfms, replace(model, documents=x.template.documents))
    return result.match_features(model.features)


@_serves(featnames, nfeat, featfreq, colSums)
def _on_totals(verb: Verb, x: Any, *args: Any, **options: Any) -> Any:
    whole = x.as_one_document() if isinstance(x, PartitionedDfm) else _template(x)
    return verb(whole, *args, **options)


@_serves(topfeatures)
def _topfeatures(verb: Verb, x: Any, *args: Any, **options: Any) -> Any:
    given = inspect.signature(verb).bind(x, *args, **options).arguments
    refuse_on_partitions(x, _WHOLE, groups=given.get("groups"))
    refuse_on_partitions(x, "sort docfreq(x)", scheme=given.get("scheme", "count") != "count")
    return _on_totals(verb, x, *args, **options)


@_serves(types)
def _types(verb: Verb, x: Any) -> list[str]:
    check_tokens(x.template)
    return featnames(dfm(x, tolower=False, remove_padding=True))


@_serves(tokens_trim)
def _trim(verb: Verb, x: Any, **options: Any) -> Partitioned:
    shared = {name: options.pop(name) for name in ("padding", "verbose") if name in options}
    x = replace(x, template=check_tokens(x.template)).persist()
    kept = dfm_trim(dfm(x, tolower=False, remove_padding=True), **options).features
    exactly = {"valuetype": "fixed", "case_insensitive": False}
    return _by_document(tokens_keep, x, list(kept), **exactly, **shared)


@_serves(smooth_topics)
def _smooth(verb: Verb, x: Any, *args: Any, **options: Any) -> Any:
    refuse_on_partitions(x, _WHOLE, groups=options.get("groups"))
    return mapped(verb, x, *args, **options)


@_serves(meta)
def _meta(verb: Verb, x: Any, *args: Any, **options: Any) -> Any:
    return verb(_template(x), *args, **options)


_METHODS[ndoc.__name__] = len
_METHODS[write_table.__name__] = write_partitions
