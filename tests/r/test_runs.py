"""Long runs of strings and of integer vectors, against packing them one by one."""

import io
import math
import random
import struct

import numpy as np
import pyarrow as pa
import pytest

from polisemi.compute import jit
from polisemi.compute.arrays import offsets_of
from polisemi.r.format import runs, source
from polisemi.r.format.nodes import IntegerRows


@pytest.fixture(autouse=True, params=[0, math.inf], ids=["compiled", "plain"])
def _small_steps(request, monkeypatch):
    monkeypatch.setattr(jit, "ALLOWANCE", request.param)
    monkeypatch.setattr(source, "_CHUNK", 90)
    monkeypatch.setattr(runs, "_BATCH_BYTES", 200)


def source_of(data):
    return source.Source(io.BytesIO(data).read, len(data), 2**30)


def stored(text):
    if text is None:
        return struct.pack(">2i", 9, -1)
    flags = 0x40009 if text.isascii() else 0x8009
    return struct.pack(">2i", flags, len(text.encode())) + text.encode()


@pytest.mark.parametrize("seed", range(10))
def test_strings_are_stored_as_r_stores_each(seed):
    draw = random.Random(seed)
    sizes = draw.choices([None, 0, 1, 7, 8, 9, 16, 150], k=60)
    texts = [n if n is None else "".join(draw.choices("aé", [20, 1], k=n)) for n in sizes]
    data = b"".join(runs.string_bytes(pa.array(["é", *texts], pa.large_string())[1:]))
    assert data == b"".join(map(stored, texts))
    found = runs.read_strings(source_of(data), len(texts))
    assert found.data.cast(pa.large_string()).to_pylist() == texts
    assert b"".join(runs.string_bytes(found)) == data


@pytest.mark.parametrize("seed", range(10))
def test_rows_are_stored_as_r_stores_each(seed):
    draw = np.random.default_rng(seed)
    rows = [draw.integers(-9, 2**31, n, np.int32) for n in draw.choice([0, 1, 2, 3, 40], 60)]
    whole = IntegerRows(np.concatenate(rows), offsets_of(list(map(len, rows))))
    data = b"".join(runs.row_bytes(whole))
    assert data == b"".join(struct.pack(f">{len(r) + 2}i", 13, len(r), *r) for r in rows)
    found = runs.read_rows(source_of(data), len(rows))
    assert [node.value.tolist() for node in found] == [row.tolist() for row in rows]
