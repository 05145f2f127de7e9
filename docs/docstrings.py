"""Prepares the package's docstrings for the reference page of the site."""

import re
from typing import Any

import griffe

_EXAMPLE = re.compile(r"^>>> .*(?:\n.+)*", re.MULTILINE)


class Reference(griffe.Extension):
    def on_instance(self, *, obj: griffe.Object, **_: Any) -> None:
        """Mark doctests as code, which Markdown would take for quotations."""
        if obj.docstring:
            obj.docstring.value = _EXAMPLE.sub(r"```pycon\n\g<0>\n```", obj.docstring.value)

    def on_package(self, *, pkg: griffe.Module, **_: Any) -> None:
        """Publish the names that only the stub imports, since they load on first use."""
        pkg.docstring = None
        pkg.exports = [
            name for name, item in pkg.members.items() if item.is_alias and not item.runtime
        ]
