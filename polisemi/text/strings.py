"""Arrow string arrays: into and out of their buffers, and the clean-up that R applies."""

import codecs
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from polisemi.compute.arrays import Bytes, Offsets, batches, write_at
from polisemi.interface.progress import progress

type Strings = pa.LargeStringArray
type Eights = NDArray[np.uint64]
STRING = pa.large_string()
PANDAS_STRING = pd.StringDtype("pyarrow", na_value=np.nan)
SPARE = 9  # bytes. `eights()` of fewer is another kind of array, to be compiled for anew

_BATCH_BYTES = 1 << 20
_LARGE = 1 << 24  # bytes

# Unicode's White_Space property.
_WHITE_SPACE = (
    "\t\n\v\f\r \x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000"
    "\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a"
)

# Composition changes no text that has only Latin and Cyrillic letters, punctuation, kana,
# ideographs and emoji. Skipping such text saves decoding most corpora.
_MAY_COMPOSE = (
    r"[^\x{0}-\x{2FF}\x{400}-\x{482}\x{2002}-\x{20CF}\x{3000}-\x{3029}\x{3041}-\x{3096}"
    r"\x{30A0}-\x{30FF}\x{4E00}-\x{9FFF}\x{FEFF}-\x{FFFD}\x{1F300}-\x{1FAFF}]"
)
_FIRST_COMPOSING = "\u0300".encode()[0]  # the lowest byte that starts such a character


def from_python(strings: Iterable[str]) -> Strings:
    """Copy Python strings into one Arrow array."""
    return pa.array(strings, STRING)


def from_pandas(column: "pd.Series[Any] | pd.Index[Any]") -> Strings:
    """Return a column of strings as one Arrow array, without a copy where it already is one."""
    array = pa.chunked_array(pa.array(column.array, STRING, from_pandas=True))
    array = array if array.type == STRING else array.cast(STRING)
    return array.chunk(0) if array.num_chunks == 1 else array.combine_chunks()


def from_buffers(data: Bytes, offsets: Offsets) -> Strings:
    """View UTF-8 bytes, cut at `offsets`, as an array of strings."""
    return pa.LargeStringArray.from_buffers(
        len(offsets) - 1, pa.py_buffer(offsets), pa.py_buffer(data)
    )


def buffers(strings: Strings) -> tuple[Bytes, Offsets]:
    """Return a read-only view of the strings' UTF-8 bytes, and where each string starts in it."""
    _, offsets, data = strings.buffers()
    starts = np.frombuffer(offsets or bytes(8), np.int64)
    starts = starts[strings.offset : strings.offset + len(strings) + 1]
    view = np.frombuffer(data or b"", np.uint8)[starts[0] : starts[-1]]
    view.flags.writeable = False
    return view, starts - starts[0]


def eights(data: Bytes) -> Eights:
    """View the eight bytes from each position on as one number."""
    return np.ndarray(len(data) - 7, np.uint64, data, strides=(1,))


def concatenate(arrays: Iterable[Strings], room: int = 0) -> Strings:
    """Join arrays without missing values. From a generator, only one is in memory at a time.

    That is quicker given `room`, a number of bytes that is likely to be enough.
    """
    if room > _LARGE:  # Arrow keeps what it has freed for a while, such as after reading a file
        pa.default_memory_pool().release_unused()
    data = np.empty(room, dtype=np.uint8)
    offsets, size = [np.zeros(1, dtype=np.int64)], 0
    for array in arrays:
        part, starts = buffers(array)
        write_at(data, size, part)
        offsets.append(starts[1:] + size)
        size += len(part)
    data.resize(size, refcheck=False)
    return from_buffers(data, np.concatenate(offsets))


def in_batches(strings: Strings, label: str, finer: int = 1) -> Iterator[Strings]:
    """Yield views of one to four megabytes, which keeps working copies small. Show the progress.

    They are `finer` times smaller, for slow work or for work that should stay in the cache.
    """
    data, offsets = buffers(strings)
    size = min(max(len(data) // 16, _BATCH_BYTES), 4 * _BATCH_BYTES)  # enough for all threads
    with progress(label, len(data)) as advance:
        for first, last in batches(offsets, size // finer):
            yield strings[first:last]
            advance(int(offsets[last] - offsets[first]))


def paste(*parts: Any, separator: str = "") -> Strings:
    """Join strings, arrays of strings and arrays of integers element by element."""
    items = (*parts, separator)
    columns = (
        pa.scalar(p, STRING) if isinstance(p, str) else pa.array(p).cast(STRING) for p in items
    )
    return pc.binary_join_element_wise(*columns)


def join_runs(strings: Strings, offsets: Offsets, separator: str) -> Strings:
    """Join each run `strings[offsets[i]:offsets[i + 1]]` into one string."""
    runs = pa.LargeListArray.from_arrays(offsets, strings)
    return pc.binary_join(runs, pa.scalar(separator, STRING))


def to_index(strings: Strings) -> "pd.Index[Any]":
    """View the strings as a pandas index."""
    index: pd.Index[Any] = pd.Index(to_column(strings), copy=False)
    return index


def index_of(names: Sequence[Any]) -> "pd.Index[Any]":
    """Return `pd.Index(names)`, several times sooner if they are strings."""
    return to_index(from_python(names)) if set(map(type, names)) == {str} else pd.Index(names)


def to_column(strings: Strings) -> Any:
    """View the strings as a column for pandas."""
    return PANDAS_STRING.__from_arrow__(strings)  # type: ignore[attr-defined]


def categorical(names: Strings, positions: Any, *, ordered: bool = False) -> Any:
    """Return `names[positions]` as a pandas Categorical, in which -1 gives a missing value.

    Names may repeat or be missing, which pandas does not allow among categories.
    """
    distinct = names.dictionary_encode()
    if len(distinct.dictionary) < len(names):
        positions = np.append(distinct.indices.fill_null(-1).to_numpy(), np.int32(-1))[positions]
    return pd.Categorical.from_codes(positions, distinct_index(distinct.dictionary), ordered)


def distinct_index(strings: Strings) -> "pd.Index[Any]":
    """View strings that are known to differ as an index."""
    index = to_index(strings)
    # To find this out, pandas would make a Python object of each. It does no harm if it is ignored.
    vars(index).setdefault("_cache", {})["is_unique"] = True
    return index


def nfc(text: str) -> str:
    """Compose accents."""
    return unicodedata.normalize("NFC", text)


def compose(strings: Strings) -> Strings:
    """Compose accents in each string."""
    data, offsets = buffers(strings)
    if data.max(initial=0) < _FIRST_COMPOSING:
        return strings
    searched = strings
    if np.count_nonzero(beyond_ascii := data >= 0x80) < len(data) / 8:
        places = np.flatnonzero(beyond_ascii)  # these alone are far quicker to search
        searched = from_buffers(data[places], places.searchsorted(offsets))
    if not (candidates := pc.match_substring_regex(searched, _MAY_COMPOSE)).true_count:
        return strings
    before = strings.filter(candidates).to_pylist()
    after = [nfc(text) for text in before]
    if after == before:
        return strings
    return pc.replace_with_mask(strings, candidates, from_python(after))


def unix_line_ends(strings: Strings) -> Strings:
    """End each line with a line feed alone."""
    has_returns = np.any(buffers(strings)[0] == ord("\r"))
    return pc.replace_substring_regex(strings, r"\r\n?", "\n") if has_returns else strings


def trim(strings: Strings) -> Strings:
    """Strip white space from both ends of each string."""
    return pc.utf8_trim(without_bom(strings), _WHITE_SPACE)


def trim_right(strings: Strings) -> Strings:
    """Strip white space from the end of each string."""
    return pc.utf8_rtrim(without_bom(strings), _WHITE_SPACE)


def without_bom(strings: Strings) -> Strings:
    """Strip byte order marks from the start of each string, as R's string functions do."""
    data, offsets = buffers(strings)
    marked = len(data) and (data.take(offsets, mode="clip") == codecs.BOM_UTF8[0]).any()
    marked = marked and pc.starts_with(strings, "\ufeff").true_count
    return pc.utf8_ltrim(strings, "\ufeff") if marked else strings


def strip(text: str) -> str:
    """Strip white space from both ends of one string."""
    return text.lstrip("\ufeff").strip(_WHITE_SPACE)
