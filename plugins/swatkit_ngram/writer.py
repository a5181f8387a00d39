"""Write sorted keys and their counts as a store."""

import mmap
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import IO, Any

import numpy as np
import numpy.typing as npt

from swatkit_ngram.hashing import Keys
from swatkit_ngram.layout import FORMAT, TOO_LARGE, Counts, Header

PER_BUCKET = 8  # at most, on average
BLOCKS_MAPPED = 4096  # at a time, so that checking a huge store keeps little of it in memory


def write_store(
    path: Path,
    language: str,
    size: int,
    large: int,
    tokens: int,
    chunks: Iterable[tuple[Keys, Counts]],
    is_closed: bool = False,
) -> Header:
    """`chunks` hold `size` distinct keys in rising order; `large` of their counts do not fit."""
    bits = min(max(1, (size // PER_BUCKET).bit_length()), 32)
    header = Header(FORMAT, language, bits, is_closed, size, large, tokens, 0)
    places, file_size = header.layout()
    written = [0] * len(places)
    digest = 0
    with path.open("wb+") as file:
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
        for first in range(0, header.blocks, BLOCKS_MAPPED):
            append(5, _checksums(file, header, range(header.blocks)[first:][:BLOCKS_MAPPED]))
        header = header._replace(digest=digest)
        file.seek(0)
        file.write(header.to_bytes())
    return header


def _checksums(file: IO[bytes], header: Header, blocks: range) -> npt.NDArray[np.uint32]:
    file.flush()
    arrays = header.arrays(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
    return np.fromiter(map(arrays.checksum, blocks), np.uint32)
