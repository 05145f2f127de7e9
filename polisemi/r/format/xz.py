"""An xz stream as blocks that can be packed and unpacked apart.

A stream is a header, the blocks, an index of their sizes, and a footer. R writes a single block.
"""

import lzma
import zlib
from collections.abc import Iterable, Iterator
from typing import NamedTuple

PIECE = 1 << 22  # bytes

_LARGEST = 1 << 26  # a block that unpacks to more is not held in memory whole
_FLAGS = bytes([0, lzma.CHECK_CRC32])
_HEADER = b"\xfd7zXZ\0" + _FLAGS + zlib.crc32(_FLAGS).to_bytes(4, "little")
_FOOTER_SIZE = 12


class Block(NamedTuple):
    """A block's bytes, how many of them are not padding, and the size that they unpack to."""

    data: memoryview
    stored: int
    size: int


def pack(piece: bytes) -> Block:
    """Compress at most `PIECE` bytes."""
    # R's preset, but giving up a little sooner on a longer match.
    method = {"id": lzma.FILTER_LZMA2, "preset": 6, "depth": 16}
    method["dict_size"] = max(len(piece), 4096)
    [block] = split(lzma.compress(piece, check=lzma.CHECK_CRC32, filters=[method]))
    return block


def unpack(block: Block) -> bytes:
    """Decompress a block, and test its checksum."""
    unpacker = lzma.LZMADecompressor()
    piece = unpacker.decompress(b"".join(join([block])), block.size + 1)
    if not unpacker.eof:
        raise EOFError("a block is not of its stated size")
    return piece


def join(blocks: Iterable[Block]) -> Iterator[bytes]:
    """Yield the bytes of one stream. Not every reader goes on to a second."""
    yield _HEADER
    sizes: list[int] = []
    for block in blocks:
        sizes += block.stored, block.size
        yield bytes(block.data)
    yield _ending(sizes)


def split(data: bytes) -> list[Block]:
    """Return the blocks of a file that is one whole stream of small blocks, or else none."""
    index = len(data) - _FOOTER_SIZE - 4 * (int.from_bytes(data[-8:-4], "little") + 1)
    if index < 0 or not data.startswith(_HEADER):
        return []
    count, *sizes = [*_numbers(data[index + 1 : -_FOOTER_SIZE - 4]), 0]
    blocks, at = [], len(_HEADER)
    for stored, size in zip(sizes[: 2 * count : 2], sizes[1::2], strict=False):
        blocks.append(Block(memoryview(data)[at : (at := at + stored + -stored % 4)], stored, size))
    is_whole = at == index and data[index:] == _ending(sizes[: 2 * count])
    return blocks if is_whole and all(block.size <= _LARGEST for block in blocks) else []


def _ending(sizes: list[int]) -> bytes:
    """Return the index and the footer, from the stored and unpacked size of each block."""
    index = bytearray(1)
    for number in (len(sizes) // 2, *sizes):
        while number >= 0x80:
            index.append(number & 0x7F | 0x80)
            number >>= 7
        index.append(number)
    index += bytes(-len(index) % 4)
    footer = (len(index) // 4).to_bytes(4, "little") + _FLAGS
    checks = (zlib.crc32(part).to_bytes(4, "little") for part in (index, footer))
    return b"".join([index, *checks, footer, b"YZ"])


def _numbers(data: bytes) -> Iterator[int]:
    """Read numbers of seven bits to the byte, in which the high bit says that more follow."""
    number, shift = 0, 0
    for byte in data:
        number, shift = number | (byte & 0x7F) << shift, shift + 7
        if byte < 0x80 or shift > 56:
            yield number
            number, shift = 0, 0
