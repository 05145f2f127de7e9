"""R's data files: read_rds(), write_rds(), read_rdata() and write_rdata()."""

import io
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Literal

from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import worded
from polisemi.patterns.dictionary import Dictionary
from polisemi.r.format import container
from polisemi.r.format.nodes import MAX_DEPTH, InvalidData, Node, pairlist, tagged
from polisemi.r.format.source import MAX_BYTES
from polisemi.r.mapping import decode, encode
from polisemi.r.mapping.layout import remembering_columns
from polisemi.r.mapping.values import naming
from polisemi.storage.files import PathLike, as_path, existing, replacing

_TOO_DEEP = f"it nests deeper than the limit of {MAX_DEPTH} levels"

type Compression = bool | Literal["gzip", "bzip2", "xz", "none"]
type Version = Literal[2, 3]


@public
def read_rds(file: PathLike, *, encoding: str | None = None, max_bytes: int = MAX_BYTES) -> Any:
    """Return the object in an .rds file. No R is needed, and no code is run. R: `readRDS()`.

    Args:
        file: The file's path.
        encoding: The encoding of strings that are not marked with one. By default the one that
            the file names, or UTF-8 for files of version 2, which name none.
        max_bytes: Refuse a file that would take more memory than this.

    >>> ps.write_rds(ps.tokens("Tax less."), folder / "toks.rds")
    >>> ps.types(ps.read_rds(folder / "toks.rds"))
    ['Tax', 'less', '.']
    """
    with _reading(file):
        return decode(_load(file, False, encoding, max_bytes))


@public
def read_rdata(
    file: PathLike, *, encoding: str | None = None, max_bytes: int = MAX_BYTES
) -> dict[str, Any]:
    """Return the objects in an .RData or .rda file, by name. R: `load()`.

    The arguments are those of `read_rds()`.

    >>> ps.write_rdata({"k": 6, "labels": ["war", "tax"]}, folder / "study.RData")
    >>> ps.read_rdata(folder / "study.RData")
    {'k': 6, 'labels': ['war', 'tax']}
    """
    with _reading(file):
        nodes = tagged(_load(file, True, encoding, max_bytes))
        return {name: decode(node) for name, node in nodes.items()}


@public
def write_rds(
    object: object, file: PathLike, *, compress: Compression = True, version: Version = 3
) -> None:
    """Save an object so that R and `read_rds()` can read it. R: `saveRDS()`.

    Args:
        object: A polisemi object, table, array or plain value, or dicts and lists of them.
        file: The file's path. An older file there stays whole until the new one is complete.
        compress: "gzip" (or True), "bzip2", "xz", or "none" (or False).
        version: 3, or 2 for R before 3.5.

    >>> ps.write_rds({"year": 1990}, folder / "notes.rds", compress="xz")
    """
    with _writing():
        _dump(encode(object), file, False, compress, version)


@public
def write_rdata(
    objects: Mapping[str, object],
    file: PathLike,
    *,
    compress: Compression = True,
    version: Version = 3,
) -> None:
    """Save a dict of objects, for R to load under their names. R: `save()`.

    The other arguments are those of `write_rds()`.

    >>> ps.write_rdata({"inaugural": ps.data_corpus_inaugural}, folder / "speeches.RData")
    """
    if isinstance(objects, Dictionary) or not isinstance(objects, Mapping):
        raise TypeError(f"objects must be a dict of names and objects, got {check.shown(objects)}")
    with _writing():
        nodes = []
        for name, value in objects.items():
            with naming(f'"{name}"'):
                nodes.append((check.text("a name", name, empty=False), encode(value)))
        _dump(pairlist(nodes), file, True, compress, version)


def serialize(x: Any) -> bytes:
    """Return the bytes that R's `unserialize()` reads."""
    buffer = io.BytesIO()
    with _writing():
        container.dump(encode(x), buffer, workspace=False, compress="none", version=3)
    return buffer.getvalue()


def unserialize(data: bytes, max_bytes: int = 2**62) -> Any:
    """Read the bytes that R's `serialize()` made, by default of any size."""
    with _reading("the R object"):
        return decode(container.load(io.BytesIO(data), workspace=False, max_bytes=max_bytes))


def _load(file: PathLike, workspace: bool, encoding: str | None, max_bytes: int) -> Node:
    max_bytes = check.integer("max_bytes", max_bytes, 1)
    encoding = encoding and check.text("encoding", encoding)
    with existing(file).open("rb") as stream:
        return container.load(stream, workspace=workspace, encoding=encoding, max_bytes=max_bytes)


def _dump(node: Node, file: PathLike, workspace: bool, compress: Compression, version: int) -> None:
    method = {True: "gzip", False: "none"}[compress] if isinstance(compress, bool) else compress
    check.choice("compress", method, Compression)
    version = check.integer("version", version, 2, 3)
    with replacing(as_path(file)) as draft, draft.open("wb") as stream:
        container.dump(node, stream, workspace=workspace, compress=method, version=version)


@contextmanager
def _reading(name: object) -> Iterator[None]:
    try:
        with remembering_columns():
            yield
    except InvalidData as error:
        raise ValueError(worded(t"cannot read {name}: {error}")) from None
    except RecursionError:
        raise ValueError(f"cannot read {name}: {_TOO_DEEP}") from None
    except MemoryError:
        reason = "it needs more memory than there is, or it is corrupt"
        raise ValueError(f"cannot read {name}: {reason}") from None


@contextmanager
def _writing() -> Iterator[None]:
    try:
        yield
    except RecursionError:
        raise ValueError(f"cannot write the object: it holds itself, or {_TOO_DEEP}") from None
