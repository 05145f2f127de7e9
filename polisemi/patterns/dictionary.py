"""The Dictionary object."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

from polisemi.display import notebook, printing
from polisemi.interface import check
from polisemi.interface.calls import public, register
from polisemi.interface.messages import plural, suggestion
from polisemi.interface.types import Levels
from polisemi.objects.base import Described
from polisemi.objects.generics import as_list
from polisemi.objects.indexing import positions
from polisemi.patterns.entries import Entry, merged
from polisemi.patterns.rules import Rules
from polisemi.patterns.weights import Poles, Valences, checked_poles, checked_valences
from polisemi.text import strings


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Dictionary(Described, Mapping[str, Any]):
    """Nested keys with patterns. Make one with `dictionary()`.

    `d["key"]` is R's `d[["key"]]`: the key's patterns, or the dictionary of the keys below it.
    A list of keys, a position or a slice gives a smaller dictionary, as R's `d[i]` does.
    """

    root: Entry

    def __getitem__(self, key: Any) -> Any:
        children = self.root.children
        if isinstance(key, str):
            if key not in children:
                raise KeyError(f'no key is named "{key}": {suggestion(key, children)}')
            entry = children[key]
            if entry.children:
                return replace(self, root=Entry((), entry.children)).with_meta({})
            return list(entry.patterns)
        items = list(children.items())
        picked = positions(key, strings.from_python(list(children)), "key")
        return replace(self, root=merged(items[i] for i in dict.fromkeys(picked.tolist())))

    def __contains__(self, key: object) -> bool:
        return key in self.root.children

    def __iter__(self) -> Iterator[str]:
        return iter(self.root.children)

    def __len__(self) -> int:
        return len(self.root.children)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, dict):
            return dict(self) == other
        return (
            isinstance(other, Dictionary)
            and (self.root, self.metadata) == (other.root, other.metadata)
            and list(self.flat()) == list(other.flat())
        )

    @property
    def rules(self) -> Rules:
        """How this dictionary asks to be matched. Ordinary dictionaries ask for nothing."""
        return Rules.of(self.metadata.object)

    def patterns(self) -> list[str]:
        """Return the patterns of all keys. R: `unlist(x)`."""
        return list(self.root.all_patterns())

    def flat(self, levels: Levels = None) -> dict[str, list[str]]:
        """Return the patterns under their keys at `levels` (from 1), joined with dots."""
        return self.root.flat(None if levels is None else check.integers("levels", levels, 1))

    def with_polarity(self, poles: Poles | None) -> Self:
        """Say which keys are "pos", "neg" and perhaps "neut". R: `polarity(x) <- value`."""
        return self._with("polarity", None if poles is None else checked_poles(self.root, poles))

    def with_valence(self, valences: Valences | None) -> Self:
        """Give weights to the patterns of some keys. R: `valence(x) <- value`."""
        found = None if valences is None else checked_valences(self.root, valences)
        return self._with("valence", found)

    def _with(self, name: str, value: object) -> Self:
        settings = {k: v for k, v in self.metadata.object.items() if k != name}
        settings |= {} if value is None else {name: value}
        return replace(self, metadata=replace(self.metadata, object=settings))

    @public
    def format(self, *, max_nkey: int = 6, max_nval: int = 20, show_summary: bool = True) -> str:
        """Return what R prints. A limit of -1 shows everything."""
        lines = list(_lines(self.root, "", max_nkey, max_nval))
        if show_summary:
            depth = self.root.depth()
            keys = f"key entr{'y' if len(self) == 1 else 'ies'}"
            nested = f"primary {keys} and {depth} nested levels" if depth > 1 else keys
            lines[:0] = [f"Dictionary object with {len(self)} {nested}.", *self._sentiments()]
        return "\n".join(lines)

    def _sentiments(self) -> Iterator[str]:
        if poles := self.metadata.object.get("polarity"):
            quoted = ('", "'.join(check.vector(keys)) for keys in poles.values())
            listed = (f'{pole} = "{keys}"' for pole, keys in zip(poles, quoted, strict=True))
            yield f"Polarities: {'; '.join(listed)} "
        if valences := self.metadata.object.get("valence"):
            yield f"Valences set for keys: {', '.join(valences)} "

    def _repr_html_(self) -> str:
        return notebook.word_table(self.format(max_nkey=0), "key", "patterns", self.flat())


def _lines(entry: Entry, indent: str, max_nkey: int, max_nval: int) -> Iterator[str]:
    # R counts a key's own patterns as one more key, after the others.
    total = len(entry.children) + bool(entry.patterns)
    shown = printing.limit("max_nkey", max_nkey, total)
    if not shown:
        return
    if entry.patterns and shown == total:
        count = printing.limit("max_nval", max_nval, len(entry.patterns))
        rest = len(entry.patterns) - count
        more = f" [ ... and {rest:,} more ]" if rest else ""
        yield f"{indent}- {', '.join(entry.patterns[:count])}{more}"
    for key, child in list(entry.children.items())[:shown]:
        yield f"{indent}- [{key}]:"
        yield from _lines(child, indent + "  ", max_nkey, max_nval)
    if shown < total:
        yield f"{indent}[ reached max_nkey ... {plural(total - shown, 'more key')} ]"


def check_dictionary(dictionary: object) -> Dictionary:
    """Check a `dictionary` argument."""
    return check.instance("dictionary", dictionary, Dictionary, "make one with dictionary()")


@register(as_list, Dictionary)
def _as_list(x: Dictionary, *, flatten: bool = False, levels: Levels = None) -> dict[str, Any]:
    check.flags(flatten=flatten)
    return x.flat(levels) if flatten else dict(x.root.plain())
