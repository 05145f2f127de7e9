"""Broken and hostile files get a quick, clear error."""

import bz2
import contextlib
import gzip
import lzma
import os
import random
import struct
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import polisemi as ps
from polisemi.r.files import serialize, unserialize
from polisemi.r.format.nodes import Type, numbers
from polisemi.r.mapping import encode

FILES = Path(__file__).with_name("r_files")
HEADER = serialize(None)[:-4]
TOKS = ps.tokens(["tax war tax", "army"])
MUTATIONS = int(os.environ.get("POLISEMI_FUZZ", "300"))


def words(*values):
    return struct.pack(f">{len(values)}i", *values)


def sequence(length):
    """The compact form of 1:length."""
    name = [words(2, 1, 9, len(text)) + text for text in (b"compact_realseq", b"base")]
    return (
        words(238)
        + b"".join(name)
        + words(254, 14, 3)
        + struct.pack(">3d", length, 1, 1)
        + words(254)
    )


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "not written by R"),
        (b"doc_id,text\n", "not written by R"),
        (gzip.compress(b"doc_id,text\n"), "not written by R"),
        (b"A\n3\n", "ascii = FALSE"),
        (b"RDX3\n" + HEADER + words(254), r"use read_rdata\(\)"),
        (b"X\n" + words(4, 0, 0), "from a later R"),
        (serialize(TOKS)[:-9], "truncated"),
        (gzip.compress(serialize(TOKS))[:-9], "truncated"),
        (gzip.compress(serialize(TOKS))[:-8] + bytes(8), "corrupt"),
        (bz2.compress(serialize(TOKS))[:-9], "truncated"),
        (lzma.compress(serialize(TOKS))[:-9], "truncated"),
        (HEADER + words(14, 2**31 - 1), "larger than the file"),
        (HEADER + words(19, -1, 2**20, 0), "larger than the file"),
        (HEADER + words(16, 1, 9, 2**31 - 1), "larger than the file"),
        (HEADER + words(13, -5), "negative length"),
        (HEADER + words(0x5FF), "reference to nothing"),
        (HEADER + words(99), "unknown type 99"),
        (HEADER + words(19, 1) * 100_000, "deeper than the limit of 250"),
        (HEADER + sequence(1e12), "more than the limit of 8,589,934,592 bytes"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_error_names_the_file_and_the_cause(tmp_path, content, message):
    (tmp_path / "bad.rds").write_bytes(content)
    with pytest.raises(ValueError, match=rf"cannot read .*bad\.rds: .*{message}"):
        ps.read_rds(tmp_path / "bad.rds")


def test_the_limit_can_be_set(tmp_path):
    ps.write_rds(np.zeros(1000), tmp_path / "a.rds")
    with pytest.raises(ValueError, match="raise max_bytes"):
        ps.read_rds(tmp_path / "a.rds", max_bytes=5000)


def test_lists_at_the_depth_limit_open():
    assert str(unserialize(HEADER + words(19, 1) * 250 + words(254))).count("[") == 250


@pytest.mark.skipif(sys.platform != "linux", reason="needs a limit on address space")
def test_bombs_are_refused_under_a_memory_cap(tmp_path):
    zeros, nulls = bz2.compress(bytes(2**24)) * 2000, bz2.compress(words(254) * 2**20) * 2000
    bombs = {
        "not_r": zeros,
        "past_the_limit": bz2.compress(HEADER + words(14, 2**31 - 1)) + zeros,
        "past_the_cap": bz2.compress(HEADER + words(14, 2**29 + 2**28)) + zeros,
        "long_string": bz2.compress(HEADER + words(16, 1, 9, 2**31 - 1)) + zeros,
        "long_list": bz2.compress(HEADER + words(19, 2**26)) + nulls,
        "compact": HEADER + sequence(1e9),
    }
    for name, content in bombs.items():
        (tmp_path / name).write_bytes(content)
    script = """
import re, resource, sys, polisemi as ps
from polisemi.r.files import serialize, unserialize
unserialize(serialize(["load", "the kernels"]))
used = int(re.search(r"VmSize:\\s*(\\d+)", open("/proc/self/status").read())[1]) * 1024
resource.setrlimit(resource.RLIMIT_AS, (used + 2**30,) * 2)
for path in sys.argv[1:]:
    try:
        ps.read_rds(path)
    except ValueError as error:
        print(error)
"""
    command = [sys.executable, "-c", script, *bombs]
    output = subprocess.check_output(command, cwd=tmp_path, text=True)
    assert [line.split(":")[0] for line in output.splitlines()] == [
        f"cannot read {n}" for n in bombs
    ]


def changed(x, **attributes):
    parts = {name: numbers(Type.INTEGER, values) for name, values in attributes.items()}
    return ps.RObject(encode(x).with_attributes(parts))


@pytest.mark.parametrize(
    "value",
    [
        replace(TOKS, ids=np.array([1, 2, 1, 4], np.int32)),
        replace(TOKS, ids=np.array([1, 2, -1, 3], np.int32)),
        replace(TOKS, offsets=np.array([0, 4])),
        changed(ps.dfm(TOKS), i=[0, 0, 2]),
        changed(ps.dfm(TOKS), i=[0, -1, 1]),
        changed(ps.dfm(TOKS), p=[0, 9, 2, 3]),
        changed(ps.dfm(TOKS), p=[0, 2, 2, 3]),
        changed(ps.dfm(TOKS), p=[0, 1, 2]),
        changed(ps.dfm(TOKS), Dim=[2, 4]),
    ],
    ids=lambda _: "",
)
def test_indices_are_checked_before_any_kernel_sees_them(value):
    with pytest.raises(ValueError, match="malformed"):
        unserialize(serialize(value))


def test_code_in_a_file_is_only_data():
    call = words(6, 1, 9, 4) + b"quit" + words(254)
    promise = words(5, 252) + call  # which R itself would run on first use
    assert repr(unserialize(HEADER + promise)) == "<R promise>"


def use(value):
    """Run kernels over whatever was read."""
    repr(value)
    if isinstance(value, ps.Corpus):
        value = ps.tokens(ps.corpus_reshape(value))
    if isinstance(value, ps.Tokens):
        value = ps.dfm(ps.tokens_compound(value, ps.phrase("* *")))
    if isinstance(value, ps.Dfm):
        ps.dfm_trim(value[::-1])
    if isinstance(value, ps.LdaModel):
        ps.topics(value)
    if isinstance(value, ps.NewsmapModel):
        ps.predict(value)


@pytest.mark.filterwarnings("ignore::polisemi.PolisemiWarning")
def test_mutated_files_open_or_are_refused():
    values = ps.read_rds(FILES / "values.rds") | ps.read_rds(FILES / "format1.rds")
    originals = [serialize(value) for value in values.values()]
    chance, opened = random.Random(1), 0
    for _ in range(MUTATIONS):
        data = bytearray(chance.choices(originals, map(len, originals))[0])
        for _ in range(chance.choice([1, 1, 2, 4])):
            at, other = chance.randrange(len(data)), chance.randrange(len(data))
            data[at : at + 1] = chance.choice(
                [
                    bytes([chance.choice([0, 1, 2, 10, 13, 14, 16, 19, 25, 128, 254, 255])]),
                    bytes([data[at] ^ 1 << chance.randrange(8)]),
                    bytes([data[at] ^ 1]),
                    data[other : other + chance.choice([0, 5, 13])],
                ]
            )
        try:
            value = unserialize(bytes(data), max_bytes=2**26)
        except ValueError as error:
            assert str(error).startswith("cannot read"), bytes(data)  # noqa: PT017
            continue
        opened += 1
        with contextlib.suppress(ValueError):
            use(value)
    assert MUTATIONS / 20 < opened < MUTATIONS
