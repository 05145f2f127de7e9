"""What each public function does with partitions."""

import inspect
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import polisemi as ps
from polisemi._corpus.object import Corpus
from polisemi._corpus.reshape import cut
from polisemi._dfm.object import Dfm
from polisemi._tokens.case import lowered
from polisemi._tokens.object import Tokens, check_tokens
from polisemi.interface import check
from polisemi.interface.messages import note, plural
from polisemi.interface.types import TextUnit
from polisemi.models.base import Model, declared
from polisemi.scale import lda, steps, tasks  # noqa: F401 (the first two register their methods)
from polisemi.scale.guards import WHOLE, check_arguments, refuse, unsupported
from polisemi.scale.matrix import PartitionedDfm
from polisemi.scale.models import on_model
from polisemi.scale.partitioned import Partitioned, mapped
from polisemi.scale.write import write_partitions

Verb = Callable[..., Any]

_METHODS: dict[str, Verb] = {}


def call(name: str, function: Verb, x: Any, /, *args: Any, **options: Any) -> Any:
    """Run a call that involves partitions. `function` is what would run without them."""
    if any(part.__module__.startswith("polisemi.models.stm.") for part in (function, type(x))):
        from polisemi.scale import stm  # noqa: F401 (which registers its methods, and loads slowly)
    if isinstance(x, Model):
        return on_model(name, function, x, *args, **options)
    if name in ("corpus", "partition") or (isinstance(x, Partitioned) and name in _METHODS):
        return _METHODS[name](getattr(ps, name), x, *args, **options)
    if hasattr(x, "to_delayed"):
        raise TypeError(f"{name}() does not take a Dask {type(x).__name__}: call corpus() first")
    if isinstance(x, Partitioned) and not _is_declared(name):
        raise unsupported(name)
    return _itself(function, x, *args, **options)


def _is_declared(name: str) -> bool:
    """Tell whether a function fits a model that runs on partitions."""
    declarations = (kind.declaration for kind in declared())
    return any(each.on_partitions and name in each.fitted_by for each in declarations)


def _serves[F: Callable[..., Any]](names: str) -> Callable[[F], F]:
    """Register a method for these verbs. It gets the verb, and then the verb's arguments."""

    def register(method: F) -> F:
        _METHODS.update(dict.fromkeys(names.split(), method))
        return method

    return register


@_serves("partition dfm_trim docfreq afe prepare_texts screen_seeds classify")
def _itself(verb: Verb, *args: Any, **options: Any) -> Any:
    """These are written with `interface.parts`, or ask a dfm only about its features."""
    given = inspect.signature(verb).bind(*args, **options).arguments
    check_arguments("x", given | options | {"x": args[0]})
    return inspect.unwrap(verb)(*args, **options)


@_serves("corpus")
def _corpus(verb: Verb, x: Any, *, meta: Any = None, **options: Any) -> Partitioned:
    if others := options.keys() - inspect.signature(ps.partition).parameters:
        raise TypeError(f"{min(others)} cannot be used on partitions: add a column to the table")
    texts = ps.partition(x, **options)
    return texts if meta is None else _by_document(Corpus.with_meta, texts, meta)


@_serves("tokens tokens_select tokens_keep tokens_remove tokens_compound tokens_replace")
@_serves("tokens_tolower tokens_toupper tokens_wordstem tokens_split")
@_serves("tokens_ngrams tokens_skipgrams ntoken ntype docvars docid segid")
def _by_document(verb: Verb, x: Any, *args: Any, **options: Any) -> Partitioned:
    """Run a verb on each partition. A trial on no documents checks its arguments at once."""
    listed = {name: check.is_vector(options.get(name)) for name in ("startpos", "endpos")}
    refuse(WHOLE, apply_if=options.get("apply_if"))
    refuse("give one number for all documents", **listed)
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


@_serves("tokens_lookup")
def _lookup(verb: Verb, x: Any, dictionary: Any, **options: Any) -> Partitioned:
    result = _by_document(verb, x, dictionary, **options)
    if dictionary.rules.cased:
        dictionary.rules.check_case(ps.types(x))
    return result


@_serves("corpus_reshape")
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
    return (ps.corpus_reshape(x, to), False) if to == "documents" else cut(x, to)


def _outline(pair: tuple[Corpus, bool]) -> tuple[int, bool]:
    return len(pair[0]), pair[1]


def _renamed(pair: tuple[Corpus, bool], any_split: bool, template: Corpus) -> Corpus:
    x, split = pair
    documents = x.documents.numbered() if any_split and not split else x.documents
    return replace(x, documents=documents, metadata=template.metadata)


@_serves("dfm")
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


@_serves("dfm_select dfm_keep dfm_remove dfm_lookup dfm_replace dfm_match")
@_serves("dfm_tolower dfm_toupper dfm_wordstem")
def _by_feature(verb: Verb, x: Any, *args: Any, **options: Any) -> PartitionedDfm:
    """Run a verb that picks or adds up features. On their totals, it shows the new features."""
    model: Dfm = _on_totals(verb, x, *args, **options)
    options.pop("verbose", None)
    dfms = mapped(Dfm.match_features, mapped(verb, x, *args, **options), model.features)
    result = PartitionedDfm.of(dfms, replace(model, documents=x.template.documents))
    return result.match_features(model.features)


@_serves("featnames nfeat featfreq colSums")
def _on_totals(verb: Verb, x: Any, *args: Any, **options: Any) -> Any:
    whole = x.as_one_document() if isinstance(x, PartitionedDfm) else _template(x)
    return verb(whole, *args, **options)


@_serves("topfeatures")
def _topfeatures(verb: Verb, x: Any, *args: Any, **options: Any) -> Any:
    given = inspect.signature(verb).bind(x, *args, **options).arguments
    refuse(WHOLE, groups=given.get("groups"))
    refuse("sort docfreq(x)", scheme=given.get("scheme", "count") != "count")
    return _on_totals(verb, x, *args, **options)


@_serves("types")
def _types(verb: Verb, x: Any) -> list[str]:
    check_tokens(x.template)
    return ps.featnames(ps.dfm(x, tolower=False, remove_padding=True))


@_serves("tokens_trim")
def _trim(verb: Verb, x: Any, **options: Any) -> Partitioned:
    shared = {name: options.pop(name) for name in ("padding", "verbose") if name in options}
    x = replace(x, template=check_tokens(x.template)).persist()
    kept = ps.dfm_trim(ps.dfm(x, tolower=False, remove_padding=True), **options).features
    exactly = {"valuetype": "fixed", "case_insensitive": False}
    return _by_document(ps.tokens_keep, x, list(kept), **exactly, **shared)


@_serves("smooth_topics")
def _smooth(verb: Verb, x: Any, *args: Any, **options: Any) -> Any:
    refuse(WHOLE, groups=options.get("groups"))
    return mapped(verb, x, *args, **options)


@_serves("meta")
def _on_template(verb: Verb, x: Any, *args: Any, **options: Any) -> Any:
    return verb(_template(x), *args, **options)


_METHODS["ndoc"] = lambda verb, x: len(x)
_METHODS["write_table"] = lambda verb, *args, **options: write_partitions(*args, **options)
