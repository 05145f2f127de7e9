"""Formal contexts in .cxt files, the format of Concept Explorer."""

import re
from pathlib import Path

import numpy as np
from scipy import sparse

from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import plural
from polisemi.methods.lattice.context import FormalContext
from polisemi.methods.lattice.create import as_context
from polisemi.methods.lattice.lattice import AsContext
from polisemi.storage.files import PathLike, as_path, existing, read_text, replacing
from polisemi.text.strings import nfc

_COUNT = re.compile(r"[0-9]{1,18}")
_NOT_A_MARK = re.compile(r"[^Xx.]")
_CELLS_AT_ONCE = 10_000_000


@public
def read_cxt(path: PathLike, *, encoding: str = "utf-8") -> FormalContext:
    """Return the formal context in a .cxt file, Burmeister's format that Concept Explorer uses.

    A malformed file is an error that gives the line.

    Args:
        path: The file.
        encoding: The encoding of the names.

    >>> _ = (folder / "a.cxt").write_bytes(b"B\\n\\n2\\n2\\n\\nUK\\nUS\\ntax\\nwar\\nX.\\nXX\\n")
    >>> ps.read_cxt(folder / "a.cxt").to_pandas()
         tax    war
    UK  True  False
    US  True   True
    """
    text = nfc(read_text(existing(path), check.text("encoding", encoding)))
    lines = [line.strip() for line in re.split(r"\r*\n|\r", text.rstrip().rstrip("\x1a"))]

    def malformed(at: int, expected: str) -> ValueError:
        found = "the file has ended" if at >= len(lines) else f"found {check.shown(lines[at])}"
        return ValueError(f"{path}, line {at + 1}: expected {expected}, but {found}")

    top = next((at for at, line in enumerate(lines) if line), 0)
    if lines[top] != "B":
        raise malformed(top, 'the "B" that starts a .cxt file')
    head = [*lines[top + 1 : top + 4], "", "", ""]
    has_title = [bool(_COUNT.fullmatch(line)) for line in head[:3]] != [True, True, False]
    at = top + 1 + has_title
    for i, noun in enumerate(("objects", "attributes"), at):
        if i >= len(lines) or not _COUNT.fullmatch(lines[i]):
            raise malformed(i, f"the number of {noun}")
    count, width = int(lines[at]), int(lines[at + 1])
    stated = f"{plural(count, 'object')} and {plural(width, 'attribute')}"
    stated = f"(lines {at + 1} and {at + 2} announce {stated})"

    # Blank lines are only spacing, unless they are needed as empty names.
    names, size = count + width, count + width + count * bool(width)
    body = [i for i in range(at + 2, len(lines)) if lines[i]]
    if len(body) < size:
        body = list(range(at + 2 + (lines[at + 2 : at + 3] == [""]), len(lines)))
    rows = [lines[i] for i in body[names:size]]
    for i, row in zip(body[names:size], rows, strict=True):
        if len(row) != width or _NOT_A_MARK.search(row):
            raise malformed(i, f'a row of {plural(width, "mark")}, each "X" or "." {stated}')
    if len(body) < size:
        raise malformed(len(lines), f"{plural(size - len(body), 'more line')} {stated}")
    if len(body) > size:
        raise malformed(body[size], f"the end of the file {stated}")
    marks = np.frombuffer("".join(rows).encode(), np.uint8).reshape(count, width)
    labels = tuple(lines[i] for i in body[:names])
    return FormalContext(sparse.csr_array(marks != ord(".")), labels[:count], labels[count:])


@public
def write_cxt(context: AsContext, path: PathLike) -> None:
    """Save a formal context as a .cxt file in UTF-8, for Concept Explorer and other programs.

    Args:
        context: A context, a boolean DataFrame or a dfm.
        path: The file. An older one stays whole until the new one is complete.

    >>> ps.write_cxt(pd.DataFrame({"tax": [True, False]}, ["UK", "US"]), folder / "a.cxt")
    >>> (folder / "a.cxt").read_text("utf-8").split()
    ['B', '2', '1', 'UK', 'US', 'tax', 'X', '.']
    """
    context = as_context(context)
    names, (count, width) = [*context.objects, *context.attributes], context.shape
    if broken := [name for name in names if "\n" in name or "\r" in name]:
        raise ValueError(
            f"a .cxt file has one name in each line, but {broken[0]!r} has a line break: "
            "rename it, or save a table with write_context()"
        )
    with replacing(as_path(path)) as draft, draft.open("wb") as file:
        file.write("\n".join(["B", "", str(count), str(width), "", *names, ""]).encode())
        step = _CELLS_AT_ONCE // (width + 1) + 1
        for start in range(0, count, step):
            part = context.matrix[start : start + step].toarray()
            marks = np.full((len(part), width + 1), ord("\n"), np.uint8)
            marks[:, :-1] = np.where(part, np.uint8(ord("X")), np.uint8(ord(".")))
            file.write(marks.tobytes())


def is_cxt(path: Path) -> bool:
    """Tell a .cxt file by its name."""
    return path.suffix.lower() == ".cxt"
