"""Reading XML: records as a table, or what an XPath selects as one text."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

import pandas as pd

from polisemi.interface.messages import arg, listing, worded
from polisemi.io.documents.common import library, name_of, parse_xml
from polisemi.io.sources import File
from polisemi.io.tables.header import header_key
from polisemi.io.tables.read import Table

_FEED_ITEMS = {"entry", "item"}
_APART = {"cell", "item", "l", "li", "note", "p", "speaker", "td"}  # never a part of a word


def is_xpath(field: object) -> bool:
    """Tell an XPath from the name of a column, as R does."""
    return isinstance(field, str) and ("/" in field or "@" in field)


def selected_text(file: File, xpath: str) -> str:
    """Return the text of all that `xpath` selects. As in R, default namespaces are d1, d2 ..."""
    root, etree = _root(file), library("lxml.etree", file)
    declared = dict.fromkeys(ns for _, ns in etree.iterwalk(root, events=["start-ns"]))
    defaults = (uri for prefix, uri in declared if uri and not prefix)
    prefixes = {f"d{i}": uri for i, uri in enumerate(defaults, start=1)}
    prefixes |= {prefix: uri for prefix, uri in declared if prefix}
    try:
        found = root.xpath(xpath, namespaces=prefixes)
    except etree.XPathError as error:
        raise ValueError(f'cannot use the XPath "{xpath}" on {file}: {error}') from None
    if not found:
        fix = "put d1: before each name, as in //d1:p" if "d1" in prefixes else _choices(root)
        raise ValueError(worded(t'the XPath "{xpath}" selects nothing in {file}: {fix}'))
    nodes = found if isinstance(found, list) else [found]
    return _joined(_text(node) if etree.iselement(node) else str(node) for node in nodes)


def xml_table(file: File, text_field: str | int | None) -> Table:
    """Return a row for each record: an element that holds the text's element, or that itself."""
    root = _root(file)
    wanted = header_key(text_field if isinstance(text_field, str) else "text")
    named = {tag for tag in {node.tag for node in root.iter()} if _key(tag) == wanted}
    found = root.iter(*named) if named else ()
    texts = [node for node in found if next(node.iterancestors(*named), None) is None]
    # RSS and Atom give the feed a title and a description too, which are no documents.
    feeds = {n for n in root.iter("{*}channel", "{*}feed") if _FEED_ITEMS & {*map(name_of, n)}}
    texts = [node for node in texts if node.getparent() not in feeds] or texts
    holders = Counter(node.getparent() for node in texts)
    rows: list[dict[str, str]]
    if not holders:
        rows = [_fields(record) for record in root]
    elif max(holders.values()) == 1 and None not in holders:
        alike = root.iter(*{holder.tag for holder in holders})  # some may have no text
        rows = [
            _fields(node, named) for node in alike if node in holders or _is_leaf(node, holders)
        ]
    else:
        rows = [_around(node) | {name_of(node): _text(node).strip()} for node in texts]
    frame = pd.DataFrame(rows, dtype="str")
    if (
        not holders
        and (frame.empty or isinstance(text_field, str))
        and not any(header_key(name) == wanted for name in frame.columns)
    ):
        raise ValueError(worded(t'{file} has no element "{wanted}": {_choices(root)}'))
    return Table(file, frame.where(frame != ""), is_typed=False)


def _root(file: File) -> Any:
    try:
        return parse_xml(file.read(), file)
    except SyntaxError as error:
        raise ValueError(f"{file} is not valid XML: {error.msg}") from None


def _key(tag: str) -> str:
    return header_key(str(tag).rpartition("}")[2])


def _is_leaf(node: Any, holders: Counter[Any]) -> bool:
    """Tell a record with no text from a group of records that has the same tag."""
    return not any(inner in holders for inner in node.iter(node.tag))


def _choices(root: Any) -> str:
    names = listing(dict.fromkeys(map(name_of, root.iter())), 20)
    return worded(t'give {arg("text_field")} one of {names}, or an XPath such as "//p"')


def _attributes(node: Any, prefix: str = "") -> dict[str, str]:
    return {prefix + key.rpartition("}")[2]: value for key, value in node.items()}


def _around(node: Any) -> dict[str, str]:
    """Return the attributes of an element, and of those around it, such as a sitting's date."""
    fields = _attributes(node)
    for outer in node.iterancestors():
        fields = _attributes(outer, f"{name_of(outer)}.") | fields
    return fields


def _fields(record: Any, whole: Iterable[str] = ()) -> dict[str, str]:
    """Return a record's attributes and elements. Those within others get names such as a.b."""
    fields: dict[str, list[str]] = {}
    for name, value in _leaves(record, "", set(whole)):
        fields.setdefault(name, []).append(value)
    return _around(record) | {name: "; ".join(values) for name, values in fields.items()}


def _leaves(parent: Any, prefix: str, whole: set[str]) -> Iterator[tuple[str, str]]:
    for node in parent:
        name = prefix + name_of(node)
        if node.tag in whole or not len(node) or _is_prose(node):
            yield name, _text(node).strip()
        else:
            yield from _leaves(node, f"{name}.", whole)
        yield from _attributes(node, f"{name}.").items()


def _is_prose(node: Any) -> bool:
    """Tell whether an element has words or spaces of its own, and not only indented elements."""
    own = [node.text, *(inner.tail for inner in node)]
    return any(text and (text.strip() or "\n" not in text) for text in own)


def _text(node: Any) -> str:
    if name_of(node) in ("br", "lb") and not (len(node) or node.text):
        return "\n"
    if len(node) and not _is_prose(node):
        return "\n\n".join(filter(None, (_text(inner).strip() for inner in node)))
    pieces = [node.text or ""]
    for inner in node:
        gap = " " * (name_of(inner) in _APART)
        pieces += [gap, _text(inner), gap, inner.tail or ""]
    return "".join(pieces)


def _joined(texts: Iterable[str]) -> str:
    """Join texts as R does, but with a blank line where R would run two words together."""
    pieces: list[str] = []
    for text in filter(None, texts):
        runs_on = pieces and not (pieces[-1][-1].isspace() or text[0].isspace())
        pieces.append("\n\n" + text if runs_on else text)
    return "".join(pieces)
