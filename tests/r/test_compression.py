"""Compressed files are ordinary files, whatever the threads."""

import bz2
import gzip
import lzma
import random
import threading
import zlib

import numpy as np
import pandas as pd
import pyreadr
import pytest

import polisemi as ps
from polisemi.r.files import serialize, unserialize
from polisemi.r.format import compression

TABLE = pd.DataFrame(
    {"n": np.random.default_rng(1).random(30_000), "s": [f"\xe9{i % 97}" for i in range(30_000)]}
)
PLAIN = serialize(TABLE)
ONE_STREAM = {
    "gzip": lambda: zlib.decompressobj(wbits=31),
    "bzip2": bz2.BZ2Decompressor,
    "xz": lzma.LZMADecompressor,
}


@pytest.fixture(autouse=True)
def _small_pieces(monkeypatch):
    monkeypatch.setattr(compression, "_PIECE", 20_011)


@pytest.mark.parametrize("method", ONE_STREAM)
def test_a_file_is_one_stream_whatever_the_threads(tmp_path, monkeypatch, method):
    path, written = tmp_path / "a.rds", set()
    for threads in "123":
        monkeypatch.setenv("POLISEMI_THREADS", threads)
        ps.write_rds(TABLE, path, compress=method)
        written.add(path.read_bytes())
        assert ps.read_rds(path).equals(TABLE)
    [data] = written
    unpacker = ONE_STREAM[method]()
    assert (unpacker.decompress(data), unpacker.eof, unpacker.unused_data) == (PLAIN, True, b"")
    assert pyreadr.read_r(path)[None]["n"].tolist() == TABLE["n"].tolist()


def test_bzip2_blocks_join_at_any_bit():
    chance = random.Random(1)
    for size in [0, 20_011, 40_022, *chance.sample(range(100_000), 30)]:
        plain = bytes(chance.choices(b"aaaabc", k=size))
        unpacker = bz2.BZ2Decompressor()
        found = unpacker.decompress(b"".join(compression.PACKERS["bzip2"]([plain])))
        assert (found, unpacker.eof, unpacker.unused_data) == (plain, True, b"")


@pytest.mark.parametrize("library", [gzip, bz2, lzma])
def test_several_streams_are_read_as_one(library):
    halves = PLAIN[:300_000], PLAIN[300_000:]
    assert unserialize(b"".join(map(library.compress, halves))).equals(TABLE)


@pytest.mark.parametrize("method", ONE_STREAM)
def test_damage_anywhere_is_refused_and_leaves_no_thread(method):
    plain = serialize(TABLE[:3000])
    data, chance = b"".join(compression.PACKERS[method]([plain])), random.Random(1)
    threads = threading.active_count()
    for at in [*chance.sample(range(20, len(data) - 40), 20), *range(len(data) - 9, len(data) - 1)]:
        for damaged in data[:at], data[:at] + bytes([data[at] ^ 0xFF]) + data[at + 1 :]:
            with pytest.raises(ValueError, match="cannot read"):
                unserialize(damaged)
            assert threading.active_count() == threads


def test_plain_python_reads_what_the_kernels_do(interpreted):
    toks = ps.tokens([f"tax w\xe4r {i}" * (i % 3) for i in range(100)])
    for x in toks, ps.dfm(toks):
        assert unserialize(serialize(x)) == x
