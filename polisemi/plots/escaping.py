"""Keeping the words of a plot from being read as code or markup."""

import re
from typing import Any

import altair as alt

JOINER = "\u2060"  # has no width, and keeps a label from being read as code
_NOT_XML = re.compile("[\0-\b\v\f\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_ENDS_SCRIPT = re.compile("<(?=/?script|!--)", re.IGNORECASE)
# Vega looks labels up in plain JavaScript objects, which already have these keys.
_INHERITED = re.compile(
    "constructor|hasOwnProperty|isPrototypeOf|propertyIsEnumerable|to(Locale)?String|valueOf"
    "|__proto__|__(define|lookup)[GS]etter__"
)


def as_text(node: Any, key: str = "") -> Any:
    """Return a chart or a specification in which no string can break the renderer or a page.

    A chart is changed in place. A control character would end the whole process in vl-convert.
    """
    if isinstance(node, str):
        if key == "title":  # which Vega-Lite pastes into expressions
            node = " ".join(node.split()).replace("\\", "\u2216")
        node = _ENDS_SCRIPT.sub(f"<{JOINER}", _NOT_XML.sub(" ", node))
        return node + JOINER if _INHERITED.fullmatch(node) else node
    if node is alt.Undefined or isinstance(node, int | float):  # as most are, so ask early
        return node
    if isinstance(node, list | tuple):
        return [as_text(item, key) for item in node]
    if isinstance(node, dict):
        skip = key == "values"  # in a row of data, "title" is only the name of a column
        return {name: as_text(item, "" if skip else name) for name, item in node.items()}
    if isinstance(node, alt.SchemaBase):
        vars(node).update(_args=tuple(as_text(node._args, key)), _kwds=as_text(node._kwds))
    return node
