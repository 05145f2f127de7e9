"""A bzip2 stream as blocks that can be packed and unpacked apart.

A stream is "BZh9", the blocks, an end mark, and a checksum of the blocks' checksums. Each block
starts with a mark and its checksum, at any bit.
"""

import bz2
from collections.abc import Iterable, Iterator
from functools import reduce
from itertools import pairwise
from typing import NamedTuple

PIECE = 500_000  # bytes, which always fit one block

_HEADER = b"BZh9"
_BLOCK_MARK, _END_MARK = 0x314159265359, 0x177245385090
_MARK, _CHECKSUM = 48, 32  # bits


class Block(NamedTuple):
    """The bits from `start` to `stop` of `data`."""

    data: bytes
    start: int
    stop: int

    @property
    def checksum(self) -> int:
        return _bits(self.data, self.start + _MARK, _CHECKSUM)


def pack(piece: bytes) -> Block:
    """Compress at most `PIECE` bytes."""
    data = bz2.compress(piece)
    return Block(data, 8 * len(_HEADER), _end(data))


def unpack(block: Block) -> bytes:
    """Decompress a block, and test its checksum."""
    unpacker = bz2.BZ2Decompressor()
    piece = unpacker.decompress(b"".join(join([block])))
    if not unpacker.eof:
        raise EOFError("a block ends early")
    return piece


def join(blocks: Iterable[Block]) -> Iterator[bytes]:
    """Yield the bytes of one stream. Not every reader goes on to a second."""
    yield _HEADER
    checksum, bits, count = 0, 0, 0
    for block in blocks:
        checksum, size = _combined(checksum, block), block.stop - block.start
        bits = bits << size | _bits(block.data, block.start, size)
        whole, count = divmod(count + size, 8)
        yield (bits >> count).to_bytes(whole)
        bits &= (1 << count) - 1
    bits, count = (bits << _MARK | _END_MARK) << _CHECKSUM | checksum, count + _MARK + _CHECKSUM
    yield (bits << -count % 8).to_bytes((count + 7) // 8)


def split(data: bytes) -> list[Block]:
    """Return the blocks of a file that is one whole stream, and none of any other."""
    starts, end = sorted(_block_marks(data)), _end(data)
    if not starts or starts[0] != 8 * len(_HEADER):
        return []
    blocks = [Block(data, *span) for span in pairwise([*starts, end])]
    # This also tells where data only happens to look like a mark.
    is_whole = reduce(_combined, blocks, 0) == _bits(data, end + _MARK, _CHECKSUM)
    return blocks if is_whole and all(b.stop - b.start > _MARK + _CHECKSUM for b in blocks) else []


def _block_marks(data: bytes) -> Iterator[int]:
    for shift in range(8):
        inner, at = (_BLOCK_MARK << 8 - shift).to_bytes(7)[1:-1], 0
        while (at := data.find(inner, at + 1)) > 0:
            if _bits(data, start := 8 * (at - 1) + shift, _MARK) == _BLOCK_MARK:
                yield start


def _end(data: bytes) -> int:
    """Return where the end mark starts, or 0 if the data does not end in one."""
    last = 8 * len(data) - _MARK - _CHECKSUM
    places = range(max(last - 7, 0), last + 1)
    return next((at for at in places if _bits(data, at, _MARK) == _END_MARK), 0)


def _combined(checksum: int, block: Block) -> int:
    return (checksum << 1 | checksum >> 31) & 0xFFFFFFFF ^ block.checksum


def _bits(data: bytes, start: int, size: int) -> int:
    stop = start + size
    return int.from_bytes(data[start // 8 : (stop + 7) // 8]) >> -stop % 8 & (1 << size) - 1
