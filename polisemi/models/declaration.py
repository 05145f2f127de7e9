"""What a model says about itself, for the layers that save, verify and distribute models."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True, kw_only=True)
class RClass:
    """How R keeps a model: as a named list with a class.

    The type of each attribute tells its form in R. An attribute that is not a field of the
    dataclass, such as a property, is written and never read.

    Attributes:
        package: The R package, and `version` the one whose results ours equal.
        classes: R's classes, of which the first identifies the model. "{name}" stands for the
            value of that attribute.
        fields: R's names in R's order, with spaces between them.
        renamed: The attribute for each of R's names that is not one itself.
        sparse: The tables that R keeps as sparse matrices.
        plain: The fields that R keeps bare: numbers with no names, or a version as text.
        optional: The fields that R leaves out, where it would otherwise keep a NULL.
        extras: Attributes that R lacks. They are saved in one more field, if any is set.
    """

    package: str
    version: str
    classes: tuple[str, ...]
    fields: str
    renamed: Mapping[str, str] = field(default_factory=dict)
    sparse: tuple[str, ...] = ()
    plain: tuple[str, ...] = ()
    optional: tuple[str, ...] = ()
    extras: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Declaration:
    """The class attribute `declaration` of a model. Its kind is its base class.

    Attributes:
        fitted_by: The names of the public functions that fit it.
        in_r: Its class in R. With none, it is saved field by field under its Python name.
        on_partitions: Whether those functions take a partitioned dfm.
        by_document: The attributes that have a row for each document.
        arguments: The attributes that hold an argument of the fit, under that argument's name.
        refit: As "module:function", what `verify()` runs in place of calling the fit again.
        tolerance: For a fit that optimises or decomposes, how far its numbers may be from R's,
            as a share of the largest in their vector. With None, they are equal to rounding.
    """

    fitted_by: tuple[str, ...] = ()
    in_r: RClass | None = None
    on_partitions: bool = False
    by_document: tuple[str, ...] = ()
    arguments: tuple[str, ...] = ()
    refit: str | None = None
    tolerance: float | None = None
