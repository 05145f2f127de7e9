"""The FormalContext object."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from polisemi.interface import check
from polisemi.interface.messages import plural
from polisemi.objects.base import Pipeable
from polisemi.objects.equality import EqualByFields


@dataclass(frozen=True, eq=False, repr=False)
class FormalContext(EqualByFields, Pipeable):
    """Which objects have which attributes. Make one with `formal_context()` or `read_cxt()`.

    Attributes:
        matrix: A boolean SciPy CSR array of objects by attributes.
        objects: The names of the rows.
        attributes: The names of the columns.
        words: The first words of each attribute that is a topic, or a keyword's commonest form.
        settings: The choices that made the context from texts, including any seed.
    """

    matrix: sparse.csr_array
    objects: tuple[str, ...]
    attributes: tuple[str, ...]
    words: dict[str, str] = field(default_factory=dict)
    settings: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        # R's files hand back other containers, such as a bare string for one name.
        matrix = sparse.csr_array(self.matrix).astype(np.bool_, copy=True)
        matrix.sum_duplicates()
        matrix.eliminate_zeros()
        object.__setattr__(self, "matrix", matrix)
        for name in ("objects", "attributes"):
            object.__setattr__(self, name, tuple(map(str, check.vector(getattr(self, name)))))
        for name in ("words", "settings"):
            object.__setattr__(self, name, dict(getattr(self, name)))
        if matrix.shape != self.shape:
            raise ValueError(f"the matrix has the shape {matrix.shape}, and its names {self.shape}")

    @property
    def shape(self) -> tuple[int, int]:
        """The numbers of objects and attributes."""
        return len(self.objects), len(self.attributes)

    def to_pandas(self) -> pd.DataFrame:
        """Return the context as a boolean DataFrame of objects by attributes."""
        return pd.DataFrame(self.matrix.toarray(), list(self.objects), list(self.attributes))

    @property
    def topic_words(self) -> dict[str, str]:
        """The `words` of the attributes that are topics."""
        return {} if self.settings.get("kind") == "keywords" else self.words

    def spelt(self, attributes: tuple[str, ...]) -> tuple[str, ...]:
        """Return these attributes, with a whole word in place of a keyword's stem."""
        words = {} if self.topic_words else self.words
        return tuple(words.get(name, name) for name in attributes)

    def described(self, attributes: tuple[str, ...]) -> tuple[str, ...]:
        """Return these attributes `spelt()`, with the first words of any that is a topic."""
        words, attributes = self.topic_words, self.spelt(attributes)
        return tuple(f"{name} ({words[name]})" if name in words else name for name in attributes)

    def __repr__(self) -> str:
        return (
            f"Formal context of {plural(len(self.objects), 'object')} and "
            f"{plural(len(self.attributes), 'attribute')}, with "
            f"{plural(self.matrix.nnz, 'pair')}."
        )
