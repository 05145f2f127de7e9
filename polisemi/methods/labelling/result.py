"""The labels of topics, a person's overrides, and carrying both into a model."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import pandas as pd

from polisemi.display import notebook
from polisemi.interface import check
from polisemi.interface.messages import arg, listing, plural, warn, worded
from polisemi.interface.types import OneOrMore
from polisemi.methods.labelling.cells import (
    Names,
    cell,
    column_cells,
    find_column,
    find_topic,
    label_finder,
    loose,
    optional_cells,
    refuse,
)
from polisemi.models.categorical import check_categorical
from polisemi.objects.base import Pipeable
from polisemi.objects.equality import EqualByFields
from polisemi.stats.confusion import Labelling

_SHOWN = 100


@dataclass(frozen=True, eq=False, repr=False)
class TopicLabels(EqualByFields, Pipeable):
    """The result of `label_topics()`. It reads like its `table`: `labels["score"]`, `labels.iloc`.

    Attributes:
        matches: The automatic part of `table`, which overrides never change.
        overrides: A person's label for some of the topics.
        scores: The score of each label (columns) for each topic (rows).
        words: Each topic's best words.
        label_names: The readable name of each label of the codebook.
        settings: The method, and every other choice that was made.
    """

    matches: pd.DataFrame
    overrides: dict[str, str]
    scores: pd.DataFrame
    words: dict[str, list[str]]
    label_names: dict[str, str]
    settings: dict[str, Any]

    def __post_init__(self) -> None:
        # A file in R's format tells neither one word from a list of one, nor {} from [].
        words = {topic: check.vector(found) for topic, found in self.words.items()}
        vars(self).update(words=words, overrides=dict(self.overrides))

    @property
    def table(self) -> pd.DataFrame:
        """A row for each topic, in order.

        `label` and its `name` are the `override` if there is one, and else the `automatic` label.
        `score`, `runner_up`, `margin` and the `shared` words describe that label. So one that
        replaces the automatic label has it as its runner-up, and no shared words are listed.
        `review` marks a weak match that has no override yet.
        """
        table = self.matches.copy()
        table["override"] = table["topic"].map(self.overrides).astype("str")
        label = table["override"].fillna(table["automatic"])
        changed = table["override"].notna() & (label != table["automatic"])
        own = [
            self.scores.loc[topic].get(name, math.nan)  # a label of one's own has none
            for topic, name in zip(table["topic"], label, strict=True)
        ]
        replaced: dict[str, Any] = {
            "margin": own - table["score"],
            "score": own,
            "runner_up": table["automatic"],
        }
        table = table.mask(changed, table.assign(**replaced, shared=""), axis=0)
        table["review"] &= table["override"].isna()
        uses = Counter(self.label_names.values())  # many subtopics are called "General"
        names = {k: v if uses[v] == 1 else f"{v} ({k})" for k, v in self.label_names.items()}
        name = label.map(names).astype("str").fillna(label)
        first = {"topic": table.pop("topic"), "label": label, "name": name}
        return pd.DataFrame(first | {str(key): column for key, column in table.items()})

    @property
    def unused(self) -> list[str]:
        """The labels of the codebook that no topic has."""
        used = set(self.table["label"])
        return [label for label in self.label_names if label not in used]

    @property
    def names(self) -> dict[str, str]:
        """A distinct name for each topic: "Health", or "Health (topic3)" if several have it.

        A topic with no label keeps its own name.
        """
        topics = self.matches["topic"]
        names = self.table["name"].fillna(topics)
        uses = Counter(names)
        return {
            topic: name if uses[name] == 1 or name == topic else f"{name} ({topic})"
            for topic, name in zip(topics, names, strict=True)
        }

    @property
    def added(self) -> list[str]:
        """The labels of overrides that are not in the codebook."""
        return [
            own for own in dict.fromkeys(self.overrides.values()) if own not in self.label_names
        ]

    def with_overrides(
        self, overrides: Mapping[Any, Any] | pd.DataFrame, *, new_labels: OneOrMore[str] = ()
    ) -> "TopicLabels":
        """Return these labels with a person's choices for some topics.

        Args:
            overrides: A dict from topics to labels, in which None removes an override. Or a table
                of "topic" and "override", such as an edited `table`. Where "override" is empty,
                a "label" other than the "automatic" one counts too. A label may be one of the
                codebook's, its name, or any text that does not look like a misspelling of one.
            new_labels: Labels of your own that are meant, although they look like that.
        """
        topics = Names(self.words)
        own = [*self.added, *(cell(label) for label in check.vector(new_labels))]
        if isinstance(overrides, pd.DataFrame):
            if not (typed := self.edits_in(overrides)):
                warn('the overrides change no label: write yours in the column "override"')
        elif isinstance(overrides, Mapping | pd.Series):
            typed = [(cell(topic), cell(label)) for topic, label in overrides.items()]
        else:
            raise refuse("overrides", overrides, "a dict or a table")

        chosen: dict[str, str] = {}
        for key, text in typed:
            topic = find_topic(topics, key, "an override names")
            label = text and self._meant(text, own)
            own += [label] if label and label not in (*own, *self.label_names) else []
            if chosen.setdefault(topic, label) != label:
                both = listing([chosen[topic], label])
                raise ValueError(f'topic "{topic}" has two overrides, {both}: keep one')
        merged = self.overrides | chosen
        return replace(self, overrides={t: merged[t] for t in topics.exact if merged.get(t)})

    def _meant(self, typed: str, own: list[str]) -> str:
        """Return the label that an override stands for, which is a new one unless it is a slip."""
        known = label_finder(self.label_names)
        if label := known.get(typed) or Names(own).get(typed):
            return label
        if loose(typed).isdecimal():
            fix = f"it has {listing(self.label_names, 24)}."
        elif likely := known.resembled(typed):
            fix = f'did you mean "{self.label_names.get(likely, likely)}"?'
        else:
            return typed
        raise ValueError(
            worded(
                t'the override "{typed}" is not a label of the codebook: {fix} To add it, pass '
                t"{arg('new_labels', typed)}"
            )
        )

    def edits_in(self, table: pd.DataFrame) -> list[tuple[str, str]]:
        """Return the topics and labels that a person has typed into a table, as they were typed."""
        topics, labels = Names(self.words), label_finder(self.label_names)
        if find_column(table, "override", "label") is None:
            raise ValueError(
                f'the overrides need a column "override" or "label", got {listing(table.columns)}'
            )
        keys = column_cells(table, "topic", "the overrides")
        columns = (
            map(labels.filled, optional_cells(table, name))
            for name in ("override", "label", "automatic")
        )
        # A table that was written out says what was automatic then. Any other is compared with now.
        exported = find_column(table, "automatic") is not None
        now = dict(zip(self.matches["topic"], map(cell, self.matches["automatic"]), strict=True))
        edits = []
        for key, override, label, automatic in zip(keys, *columns, strict=True):
            if not (override or label):
                continue
            before = automatic if exported else now.get(topics.get(key) or "", "")
            if override or (labels.get(label) or label) != (labels.get(before) or before):
                edits.append((key, override or label))
        return edits

    def apply(self, x: Labelling | pd.Series) -> Any:
        """Return a model with its topics renamed, so that its terms, topics and plots are too.

        Args:
            x: The model or classification that was labelled, whose topics get their `names`. Or a
                Series of its topics, such as `topics(model)`, in which those of one label are
                joined.
        """
        if isinstance(x, pd.Series):
            topic = x.astype("category")
            own = [cell(value) for value in topic.cat.categories]
            self._check_topics(own)
            table = self.table.set_index("topic")
            names = table["name"].fillna(table.index.to_series())
            merged = dict(zip(topic.cat.categories, names[own], strict=True))
            return x.astype(object).map(merged).astype(pd.CategoricalDtype(names.unique()))
        if not hasattr(x, "with_topic_names"):
            raise TypeError(f"x must be a fitted model or a Series of topics, got {check.shown(x)}")
        own = list(map(cell, check_categorical(x).categories))
        self._check_topics(own)
        return x.with_topic_names(list(map(self.names.__getitem__, own)))

    def _check_topics(self, topics: list[str]) -> None:
        if unknown := [topic for topic in topics if topic not in self.words]:
            raise ValueError(
                f"these labels are for {listing(self.words)}, not {listing(unknown)}: "
                "apply them to the model that was labelled, before any renaming"
            )

    def __len__(self) -> int:
        return len(self.matches)

    def __getitem__(self, column: Any) -> Any:
        return self.table[column]

    def __contains__(self, column: Any) -> bool:
        return column in self.table

    __iter__ = None  # or Python would ask for the columns 0, 1, 2

    if not TYPE_CHECKING:  # which would then accept any name

        def __getattr__(self, name: str) -> Any:
            if name.startswith("_") or name == "table" or not hasattr(self.table, name):
                raise AttributeError(f'a TopicLabels has no attribute "{name}"')
            return getattr(self.table, name)

    def _shown(self) -> tuple[pd.DataFrame, str]:
        """Return the table without columns that repeat others, and lines on the labels."""
        table = self.table
        repeats = ["name"] * table["name"].equals(table["label"])
        repeats += [] if self.overrides else ["automatic", "override"]
        unused = [self.label_names[label] for label in self.unused]
        line = f"{plural(len(unused), 'label')} unused: {listing(unused, 24)}" if unused else ""
        if self.added:
            line = f"{line}\nNot in the codebook: {listing(self.added, 24)}".lstrip()
        return table.drop(columns=repeats).round(2), line

    def __repr__(self) -> str:
        table, line = self._shown()
        return f"{table.to_string(index=False, na_rep='', max_colwidth=40)}\n{line}".rstrip()

    def _repr_html_(self) -> str:
        table, line = self._shown()
        columns = [
            (str(name), values, "end" if values.dtype.kind == "f" else "start")
            for name, values in table.head(_SHOWN).items()
        ]
        return notebook.table(line, columns, topic=len(table) - _SHOWN)


def check_labels(x: object) -> TopicLabels:
    """Check a `labels` argument."""
    return check.instance("labels", x, TopicLabels, "make one with label_topics()")
