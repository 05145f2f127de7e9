"""An object's metadata, in quanteda's three parts."""

import copy
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from icu4py import icu_version

from polisemi.interface import check
from polisemi.objects.equality import same
from polisemi.objects.immutable import Immutable, replaced
from polisemi.version import __version__


def _made_with() -> dict[str, Any]:
    return {"polisemi-version": __version__, "icu-version": icu_version}


@dataclass(frozen=True, eq=False)
class Metadata(Immutable):
    """What made an object (`system`), its settings (`object`), and the user's notes (`user`).

    `foreign` is whatever else the object had in R, which only the R mapping looks into.
    """

    system: dict[str, Any] = field(default_factory=_made_with)
    object: dict[str, Any] = field(default_factory=dict)
    user: dict[str, Any] = field(default_factory=dict)
    foreign: Any = field(default=None, repr=False)

    def __eq__(self, other: Any) -> bool:
        parts = [self.object, self.user]
        return isinstance(other, Metadata) and same(parts, [other.object, other.user])

    def with_settings(self, **settings: Any) -> "Metadata":
        """Return a copy in which these settings are changed."""
        return replaced(self, object=vars(self)["object"] | settings)

    def inherited(self, defaults: Mapping[str, Any]) -> "Metadata":
        """Return the metadata for another kind of object, whose settings are `defaults`' keys."""
        own = vars(self)["object"]
        return replaced(self, object={key: own.get(key, v) for key, v in defaults.items()})

    def with_notes(self, notes: Mapping[str, Any] | None) -> "Metadata":
        """Return a copy in which `notes` are all of the user's notes."""
        if notes is not None and not isinstance(notes, Mapping):
            raise TypeError(f"meta must be a dict, got {check.shown(notes)}")
        return replaced(self, user=copy.deepcopy(dict(notes or {})))
