"""The n-gram store: one file, read in place.

After a header come five little-endian arrays, each starting on a multiple of 8 bytes:

    starts        where each bucket begins; a key's first bits are its bucket
    fingerprints  the next 32 bits of each key, in order
    counts        16 bits each; the largest value means "see the next two"
    large_rows    the rows whose counts do not fit
    large_counts  their counts
"""

import mmap
import struct
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import IO, Any, NamedTuple

import numpy as np
import numpy.typing as npt

from swatkit import ConfigError
from swatkit_ngram.hashing import Keys

MAGIC = b"swatkit-ngrams\0\0"
FORMAT = 1
HEADER = struct.Struct("<16sI8sIQQQI")
CHECKSUM = struct.Struct("<I")
TOO_LARGE = 2**16 - 1
PER_BUCKET = 8  # at most, on average
Counts = npt.NDArray[np.uint64]


class Header(NamedTuple):
    language: str
    bucket_bits: int
    size: int
    large: int
    tokens: int
    digest: int  # of the content, to tell one store from another

    def to_bytes(self) -> bytes:
        fields = HEADER.pack(MAGIC, FORMAT, self.language.encode(), *self[1:])
        return fields + CHECKSUM.pack(zlib.crc32(fields))

    def layout(self) -> tuple[list[tuple[int, np.dtype[Any], int]], int]:
        """Each array's offset, type and length, and the size of the file."""
        arrays = (
            ("<u4" if self.size < 2**32 else "<u8", 2**self.bucket_bits + 1),
            ("<u4", self.size),
            ("<u2", self.size),
            ("<u8", self.large),
            ("<u8", self.large),
        )
        offset, places = HEADER.size + CHECKSUM.size, []
        for kind, length in arrays:
            offset += -offset % 8
            places.append((offset, np.dtype(kind), length))
            offset += np.dtype(kind).itemsize * length
        return places, offset

    def split(self, keys: Keys) -> tuple[npt.NDArray[np.intp], npt.NDArray[np.uint32]]:
        buckets = (keys >> np.uint64(64 - self.bucket_bits)).astype(np.intp)
        return buckets, (keys >> np.uint64(32 - self.bucket_bits)).astype(np.uint32)


class Store:
    def __init__(self, path: Path) -> None:
        try:
            with path.open("rb") as file:
                self.header = _read_header(file, path)
                mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        except OSError as error:
            raise ConfigError(f"{path}: {error.strerror}") from None
        places, size = self.header.layout()
        if len(mapped) != size:
            raise ConfigError(f"{path} is truncated or damaged: {len(mapped)} bytes, not {size}")
        self._starts, self._fingerprints, self._counts, self._large_rows, self._large_counts = (
            np.frombuffer(mapped, kind, length, offset) for offset, kind, length in places
        )

    def counts(self, keys: Keys) -> Counts:
        """Walk every key through its bucket at once, dropping each as it is settled."""
        buckets, wanted = self.header.split(keys)
        rows, ends = self._starts[buckets].astype(np.intp), self._starts[buckets + 1]
        asked = np.arange(len(keys))
        counts = np.zeros(len(keys), np.uint64)
        unsettled = np.flatnonzero(rows < ends)
        while len(unsettled):
            asked, rows = asked[unsettled], rows[unsettled]
            ends, wanted = ends[unsettled], wanted[unsettled]
            seen = self._fingerprints[rows]
            hits = np.flatnonzero(seen == wanted)
            counts[asked[hits]] = self._counts_at(rows[hits])
            rows += 1
            unsettled = np.flatnonzero((seen < wanted) & (rows < ends))
        return counts

    def _counts_at(self, rows: npt.NDArray[np.intp]) -> Counts:
        counts = self._counts[rows].astype(np.uint64)
        large = counts == TOO_LARGE
        places = np.searchsorted(self._large_rows, rows[large].astype(np.uint64))
        counts[large] = self._large_counts[places]
        return np.asarray(counts)


def write_store(
    path: Path,
    language: str,
    size: int,
    large: int,
    tokens: int,
    chunks: Iterable[tuple[Keys, Counts]],
) -> Header:
    """`chunks` hold `size` distinct keys in rising order; `large` of their counts do not fit."""
    bits = min(max(1, (size // PER_BUCKET).bit_length()), 32)
    header = Header(language, bits, size, large, tokens, 0)
    places, file_size = header.layout()
    written = [0] * len(places)
    digest = 0
    with path.open("wb") as file:
        file.truncate(file_size)

        def append(array: int, values: npt.NDArray[Any]) -> None:
            offset, kind, _ = places[array]
            file.seek(offset + written[array] * kind.itemsize)
            file.write(values.astype(kind).tobytes())
            written[array] += len(values)

        for keys, counts in chunks:
            first = written[1]
            buckets, fingerprints = header.split(keys)
            append(0, first + np.searchsorted(buckets, np.arange(written[0], buckets[-1] + 1)))
            append(1, fingerprints)
            append(2, np.minimum(counts, TOO_LARGE))
            append(3, first + np.flatnonzero(counts >= TOO_LARGE))
            append(4, counts[counts >= TOO_LARGE])
            digest = zlib.crc32((keys + counts).tobytes(), digest)
        append(0, np.full(2**bits + 1 - written[0], size))
        header = header._replace(digest=digest)
        file.seek(0)
        file.write(header.to_bytes())
    return header


def _read_header(file: IO[bytes], path: Path) -> Header:
    content = file.read(HEADER.size + CHECKSUM.size)
    if not content.startswith(MAGIC):
        raise ConfigError(f"{path} is not an n-gram store: make one with `swatkit ngrams build`")
    if len(content) < HEADER.size + CHECKSUM.size:
        raise ConfigError(f"{path} is truncated")
    _, version, language, *numbers = HEADER.unpack_from(content)
    if version > FORMAT:
        raise ConfigError(f"{path} has format {version}: it needs a newer swatkit")
    header = Header(language.rstrip(b"\0").decode(errors="replace"), *numbers)
    if header.to_bytes() != content:
        raise ConfigError(f"{path} is damaged: its header fails its checksum")
    return header
