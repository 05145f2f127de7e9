"""The sections of a report that split the topics' shares by group and by period."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from markupsafe import Markup

from polisemi.interface.messages import NONE_OF_THESE, plural
from polisemi.methods.unit_table import HasTopics, mean_shares
from polisemi.plots.docvars import Split
from polisemi.plots.report.layout import Section, details, note, section
from polisemi.plots.report.tables import table
from polisemi.plots.report.trends import trends
from polisemi.plots.shares import INTERVALS, ONE_DOCUMENT, UNCORRECTED, Shares

# These limits keep the page small, whatever the corpus and the topics.
MOST_TOPICS, MOST_ROWS, OPEN_ROWS = 30, 300, 25


@dataclass(frozen=True)
class Splits:
    """The topics of `x`, whose `units` are such as "sentences".

    Attributes:
        shown: The names and places of the topics that are given in detail, out of `count`.
        colors: The colour of each of those, by its title.
        meaning: What a share is, as the start of a sentence.
    """

    x: HasTopics
    units: str
    shown: Mapping[str, int]
    count: int
    colors: Mapping[str, str]
    meaning: str

    def cut(self) -> Markup | None:
        """Return a note if some topics are not shown."""
        if len(self.shown) == self.count:
            return None
        return note(f"These are the {len(self.shown)} largest of {self.count:,} topics.")

    def by_group(self, groups: Split) -> Section:
        """Return the section with a heat map of the groups."""
        largest, count = np.argsort(-groups.sizes(), kind="stable"), len(groups.levels)
        rows, more = np.sort(largest[:MOST_ROWS]), None
        shares = Shares.of(self.x, np.where(np.isin(groups.codes, rows), groups.codes, -1), count)
        if count > OPEN_ROWS:
            which = f"All {count}" if count <= MOST_ROWS else f"The {MOST_ROWS} largest"
            more = details(f"{which} groups", self._crossed(groups, shares, rows))
        return section(
            f"By {_name(groups)}",
            f"{self.meaning}, by {_name(groups)}.",
            more
            and note(f"These are the {OPEN_ROWS} of {count:,} groups with the most {self.units}."),
            self.cut(),
            self._crossed(groups, shares, np.sort(largest[:OPEN_ROWS])),
            more,
            self._notes(groups, shares, "Small figures"),
        )

    def over_time(self, time: Split, keywords: "pd.Series[Any] | None" = None) -> Section:
        """Return the section with each topic's trend, and that of its `keywords`."""
        count, places = len(time.levels), list(self.shown.values())
        shares, drawn = Shares.of(self.x, time.codes, count), 1 < count <= MOST_ROWS
        matched = None
        if drawn and keywords is not None:
            matched = mean_shares(pd.get_dummies(keywords), time.codes, count)[:, places]
        return section(
            "Over time",
            f"{self.meaning}, by {_name(time)}."
            + " The dashed line is plain keyword matching." * (matched is not None),
            self.cut(),
            trends(time, shares.only(places), self.colors, matched) if drawn else None,
            details("The figures", self._crossed(time, shares, slice(None)), opened=not drawn),
            self._notes(time, shares, "Bands and small figures"),
        )

    def _crossed(self, split: Split, shares: Shares, rows: Any) -> Markup:
        """Return the shares in some levels as a heat map. Headings may repeat, so go by place."""
        share, low, high = (figure[rows].T for figure in shares.only(list(self.shown.values())))
        columns = [np.array(split.labels, object)[rows], split.sizes()[rows], *share]
        headings, topics = [_name(split), self.units, *self.shown], range(2, len(columns))
        if ((rest := (1 - shares.share.sum(axis=1)).round(9)) > 0).any():
            columns.append(rest[rows])
            headings.append(NONE_OF_THESE)
        return table(
            pd.DataFrame(dict(enumerate(columns))),
            percent=range(2, len(columns)),
            shades=topics,
            intervals=dict(zip(topics, zip(low, high, strict=True), strict=True)),
            headings=headings,
            max_rows=MOST_ROWS,
        )

    def _notes(self, split: Split, shares: Shares, marks: str) -> Markup:
        lines = [UNCORRECTED] + [f"{marks} are {INTERVALS}"] * bool((shares.high >= 0).any())
        lines += [ONE_DOCUMENT] * shares.lacks_interval
        if count := int((split.codes < 0).sum()):
            lost = plural(count, self.units[:-1])
            lines.append(f'Left out for want of a usable "{split.name}": {lost}')
        return note(". ".join(lines) + ".")


def largest(sizes: "pd.Series[Any]") -> dict[str, int]:
    """Return the names and places of the topics to give in detail."""
    places = np.sort(np.argsort(-sizes.to_numpy(), kind="stable")[:MOST_TOPICS])
    return dict(zip(map(str, sizes.index[places]), places.tolist(), strict=True))


def _name(split: Split) -> str:
    return "document" if split.name == "doc_id" else split.name
