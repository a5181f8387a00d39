"""The layout of an n-gram store: one file, read in place.

After a header come six little-endian arrays, each starting on a multiple of 8 bytes:

    starts        where each bucket begins; a key's first bits are its bucket
    fingerprints  the next 32 bits of each key, in order
    counts        16 bits each; the largest value means "see the next two"
    large_rows    the rows whose counts do not fit
    large_counts  their counts
    checksums     for each block of buckets, a CRC-32 of its part of the other five

Format 1 has no checksums, and never says that it is closed.
"""

import struct
import zlib
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import numpy.typing as npt

from swatkit import ConfigError
from swatkit_ngram.hashing import Keys

MAGIC = b"swatkit-ngrams\0\0"
FORMAT = 2
HEADER = struct.Struct("<16sI8sHHQQQI")
CHECKSUM = struct.Struct("<I")
HEADER_SIZE = HEADER.size + CHECKSUM.size
TOO_LARGE = 2**16 - 1
BLOCK_BITS = 9  # a block has 512 buckets, and about 20 kB
Counts = npt.NDArray[np.uint64]


class Arrays(NamedTuple):
    """A store's six arrays, in the order of the file."""

    starts: npt.NDArray[Any]
    fingerprints: npt.NDArray[np.uint32]
    counts: npt.NDArray[np.uint16]
    large_rows: npt.NDArray[np.uint64]
    large_counts: Counts
    checksums: npt.NDArray[np.uint32]

    def checksum(self, block: int) -> int:
        """The CRC-32 of a block's part of the other five arrays."""
        starts = self.starts[block << BLOCK_BITS : (block + 1 << BLOCK_BITS) + 1]
        ends = starts[[0, -1]].astype(np.uint64)
        rows, large = slice(*ends.tolist()), slice(*self.large_rows.searchsorted(ends).tolist())
        total = zlib.crc32(starts.data)
        for part in self.fingerprints[rows], self.counts[rows]:
            total = zlib.crc32(part.data, total)
        return zlib.crc32(
            self.large_rows[large].tobytes() + self.large_counts[large].tobytes(), total
        )


class Header(NamedTuple):
    """What a store says of itself at the start of its file."""

    format: int
    language: str
    bucket_bits: int
    is_closed: bool  # every part of each n-gram is there too, as it is when text is counted
    size: int
    large: int
    tokens: int
    digest: int  # of the content, to tell one store from another

    @classmethod
    def read(cls, content: bytes, path: Path) -> "Header":
        """The header in these bytes. One that is foreign, damaged or too new is an error."""
        if not content.startswith(MAGIC):
            raise ConfigError(
                f"{path} is not an n-gram store: make one with `swatkit ngrams build`"
            )
        if len(content) < HEADER_SIZE:
            raise ConfigError(f"{path} is truncated")
        _, version, language, *numbers = HEADER.unpack_from(content)
        if version > FORMAT:
            raise ConfigError(f"{path} has format {version}: it needs a newer swatkit")
        header = cls(version, language.rstrip(b"\0").decode(errors="replace"), *numbers)
        if header.to_bytes() != content:
            raise ConfigError(f"{path} is damaged: its header fails its checksum")
        return header

    def to_bytes(self) -> bytes:
        """The header as it is stored, with its checksum at the end."""
        fields = HEADER.pack(MAGIC, self.format, self.language.encode(), *self[2:])
        return fields + CHECKSUM.pack(zlib.crc32(fields))

    @property
    def blocks(self) -> int:
        """How many blocks have checksums: none in format 1."""
        return 1 << max(self.bucket_bits - BLOCK_BITS, 0) if self.format > 1 else 0

    def layout(self) -> tuple[list[tuple[int, np.dtype[Any], int]], int]:
        """Each array's offset, type and length, and the size of the file."""
        arrays = (
            ("<u4" if self.size < 2**32 else "<u8", 2**self.bucket_bits + 1),
            ("<u4", self.size),
            ("<u2", self.size),
            ("<u8", self.large),
            ("<u8", self.large),
            ("<u4", self.blocks),
        )
        offset, places = HEADER_SIZE, []
        for kind, length in arrays:
            offset += -offset % 8
            places.append((offset, np.dtype(kind), length))
            offset += np.dtype(kind).itemsize * length
        return places, offset

    def arrays(self, content: Any) -> Arrays:
        """The arrays, as views of the file's content."""
        return Arrays(*(np.frombuffer(content, kind, n, at) for at, kind, n in self.layout()[0]))

    def split(self, keys: Keys) -> tuple[npt.NDArray[np.intp], npt.NDArray[np.uint32]]:
        """Each key's bucket, and its fingerprint."""
        buckets = (keys >> np.uint64(64 - self.bucket_bits)).view(np.intp)
        return buckets, (keys >> np.uint64(32 - self.bucket_bits)).astype(np.uint32)
