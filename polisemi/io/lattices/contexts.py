"""Formal contexts as cross tables."""

import numpy as np
import pyarrow as pa
from scipy import sparse

from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import listing
from polisemi.io.lattices.cxt import is_cxt, read_cxt, write_cxt
from polisemi.io.sources import one_file
from polisemi.io.tables import cells
from polisemi.io.tables.header import header_key, is_for_notes
from polisemi.io.tables.read import load_table
from polisemi.io.tables.write import write_table
from polisemi.methods.lattice.context import FormalContext
from polisemi.methods.lattice.create import as_context
from polisemi.methods.lattice.lattice import AsContext
from polisemi.storage.files import PathLike, as_path
from polisemi.text import strings
from polisemi.text.strings import nfc

_NAMES = ("v1", "object", "name", "id", "docid")  # V1 stands for an empty header


@public
def read_context(
    path: PathLike, *, encoding: str = "utf-8", sheet: str | int | None = None
) -> FormalContext:
    """Return the formal context in a cross table, such as a CSV or Excel file, or in a .cxt file.

    Args:
        path: The header names the attributes, and one column, usually the first, the objects. A
            cell is X, 1, true or yes, or else empty, ".", 0, false or no. Text under "Notes",
            "Remarks" or "Comments" is passed over.
        encoding: The encoding of a text file.
        sheet: A workbook's sheet, by name or from 1.

    >>> _ = (folder / "a.csv").write_text("country,tax,war\\nUK,X,\\nUS,X,X\\n", "utf-8")
    >>> ps.read_context(folder / "a.csv")
    Formal context of 2 objects and 2 attributes, with 3 pairs.
    """
    if is_cxt(as_path(path)):
        check.unused("with a .cxt file", sheet=sheet is not None)
        return read_cxt(path, encoding=encoding)
    frame = load_table(one_file(path), [], encoding=encoding, sheet=sheet).frame
    headers = [nfc(name) for name in frame.columns]
    columns = [strings.from_pandas(cells.as_text(column)) for _, column in frame.items()]
    encoded = pa.concat_arrays(columns).fill_null("").dictionary_encode()
    codes = encoded.indices.to_numpy().reshape(len(headers), len(frame))
    distinct = cells.as_series(strings.trim(encoded.dictionary))
    is_yes, is_mark = (
        distinct.str.lower().isin(m).to_numpy()[codes] for m in (cells.YES, cells.YES + cells.NO)
    )
    used = [i for i, name in enumerate(headers) if is_mark[i].all() or not is_for_notes(name)]
    worded = [i for i in used if 2 * is_mark[i].sum() < len(frame)]
    is_named = frame.empty or header_key(headers[0]) in _NAMES or not is_mark[0].all()
    if not is_named and not worded:
        raise ValueError(
            f'{path}: the first column must name the objects, but "{headers[0]}" holds '
            "marks: put a column of names before it"
        )
    names = 0 if is_named else worded[0]
    objects, used = distinct.to_numpy()[codes[names]], [i for i in used if i != names]
    if len(blank := np.flatnonzero(objects == "")):
        raise ValueError(
            f'{path}: row {blank[0] + 1} below the header has no name under "{headers[names]}": '
            "name its object, or remove the row"
        )
    attributes = tuple(headers[i] for i in used)
    if len(odd := np.argwhere(~is_mark[used])):
        place, row = odd[0]
        raise ValueError(
            f'{path}: "{objects[row]}" has {check.shown(distinct[codes[used[place], row]])} under '
            f'"{attributes[place]}", but a cross table holds only marks such as '
            f"{listing(['X', '1', 'true'])}, and {listing(['', '0', 'false'])}"
        )
    return FormalContext(sparse.csr_array(is_yes[used].T), tuple(map(nfc, objects)), attributes)


@public
def write_context(context: AsContext, path: PathLike) -> None:
    """Save a formal context as a cross table of 1 and 0, which `read_context()` reads.

    Args:
        context: A context, a boolean DataFrame or a dfm.
        path: A name that ends in .csv, .xlsx, .parquet or .cxt.

    >>> ps.write_context(pd.DataFrame({"tax": [True, False]}, ["UK", "US"]), folder / "a.csv")
    >>> (folder / "a.csv").read_text("utf-8").split()
    ['"object","tax"', '"UK",1', '"US",0']
    """
    if is_cxt(as_path(path)):
        write_cxt(context, path)
    else:
        table = as_context(context).to_pandas().astype(np.int8)
        table.insert(0, "object", table.index.astype(str), allow_duplicates=True)
        write_table(table.reset_index(drop=True), path)
