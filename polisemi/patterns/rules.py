"""How a dictionary of names asks to be matched.

The rules are kept among the settings in a dictionary's metadata. So they outlive indexing and a
trip through R, which carries settings that it does not know and pays them no heed.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from polisemi.interface import check
from polisemi.interface.messages import warn


@dataclass(frozen=True)
class Rules:
    """The defaults are R's behaviour.

    Attributes:
        cased: Words of patterns whose case counts even where case is ignored, such as "US".
        ignored: Glob phrases within which `tokens_lookup()` finds nothing, such as "guinea pig".
        nested_scope: The default for that argument of `tokens_lookup()`.
    """

    cased: frozenset[str] = frozenset()
    ignored: tuple[str, ...] = ()
    nested_scope: str = "key"

    @classmethod
    def of(cls, settings: Mapping[str, Any]) -> "Rules":
        """Read the rules from a dictionary's settings."""
        return cls(
            frozenset(check.vector(settings.get("cased", ()))),
            tuple(check.vector(settings.get("ignored", ()))),
            settings.get("nested_scope", "key"),
        )

    @classmethod
    def joined(cls, several: Iterable["Rules"]) -> "Rules":
        """Return the rules for dictionaries that are combined into one."""
        parts = list(several)
        return cls(
            frozenset(word for part in parts for word in part.cased),
            tuple(dict.fromkeys(value for part in parts for value in part.ignored)),
            "key" if all(part.nested_scope == "key" for part in parts) else "dictionary",
        )

    def check_case(self, types: Sequence[str]) -> None:
        """Warn if words that only a capital makes names occur among words in lower case."""
        lowered = {word.lower() for word in self.cased}
        if not lowered.isdisjoint(types) and all(word == word.lower() for word in types):
            warn(
                'the words have no capitals, so names such as "US" and "Turkey" cannot be told '
                "from ordinary words, and are not counted: use tokens_lookup() before lowering case"
            )

    def settings(self) -> dict[str, Any]:
        """Return the settings that hold these rules, which are none for the defaults."""
        scope = self.nested_scope if self.nested_scope != "key" else None
        held = {"cased": sorted(self.cased), "ignored": list(self.ignored), "nested_scope": scope}
        return {name: value for name, value in held.items() if value}
