"""Fetch a file by its SHA-256: from SWATKIT_MIRROR if it is there, or from its URL."""

import hashlib
import os
from http.client import HTTPException
from pathlib import Path
from urllib.request import urlopen

from swatkit import SwatkitError
from swatkit_lexicon.importing.catalogue import File

TIMEOUT = 30  # seconds of silence


def fetch(file: File) -> bytes:
    """The file's content, checked against its SHA-256."""
    places = [file.url]
    if mirror := os.environ.get("SWATKIT_MIRROR"):
        base = mirror if "://" in mirror else Path(mirror).expanduser().absolute().as_uri()
        places.insert(0, f"{base.rstrip('/')}/{file.sha256}")
    faults = []
    for place in places:
        try:
            with urlopen(place, timeout=TIMEOUT) as reply:
                content: bytes = reply.read(file.size + 1)
        except (OSError, HTTPException, ValueError) as error:
            faults.append(f"{place}: {getattr(error, 'reason', error)}")
            continue
        if hashlib.sha256(content).hexdigest() == file.sha256:
            return content
        raise SwatkitError(f"{place} does not have the expected SHA-256, so it was not installed")
    raise SwatkitError("\n  ".join(["the download failed", *faults]))
