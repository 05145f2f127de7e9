"""Refusing the calls and the options that cannot run on partitions."""

from typing import Any

from polisemi.scale.partitioned import Partitioned

WHOLE = "leave it out, or call compute() first"


def unsupported(name: str) -> TypeError:
    """Return the error for a function that has no method for partitions."""
    return TypeError(
        f"{name}() does not run on partitions: call compute() first, if it fits in memory"
    )


def refuse(fix: str, **options: Any) -> None:
    """Refuse those of the options that are set."""
    for name, value in options.items():
        if value is not None and value is not False:
            raise ValueError(f"{name} cannot be used on partitions: {fix}")


def check_arguments(subject: str, given: dict[str, Any]) -> None:
    """Check that what else describes the documents of `subject` is held as they are."""
    is_partitioned = isinstance(given.get(subject), Partitioned)
    for name in ("y", "toks", "texts"):
        value = given.get(name)
        if not isinstance(value, str | None) and isinstance(value, Partitioned) != is_partitioned:
            raise TypeError(
                f"only {subject if is_partitioned else name} is partitioned: make {subject} and "
                f"{name} from the same partitioned corpus"
            )
    if is_partitioned:
        one_id = "give the rows of a document one id, with unique_docnames=False"
        is_matrix = hasattr(given.get("embeddings"), "shape")
        refuse(one_id, groups=given.get("groups"))
        refuse("name a model", **{"a matrix of embeddings": is_matrix})
