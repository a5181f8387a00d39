"""Open a lexicon of format 1, through a pack that is compiled from it once and kept in the cache.

The user's own file is never changed. Format 1 has one table of links, and a digest of them.
"""

import hashlib
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from swatkit import ConfigError, cache_folder
from swatkit_lexicon.packs.compiling import compile_pack
from swatkit_lexicon.packs.layout import SUFFIX, About, Link, Role, Term, headword_key
from swatkit_lexicon.packs.reading import is_whole
from swatkit_lexicon.storage import Database

TRUST_BY_KIND = (1.0, 0.5, 2.0, 0.3)  # listed, listed backwards, aligned, from a wordnet


def migrated(old: Database, files: ExitStack) -> Path:
    """Return the pack for a format 1 file. Raises ConfigError if that is damaged."""
    with old.path.open("rb") as file:
        name = hashlib.file_digest(file, "sha256").hexdigest()[:24] + SUFFIX
    path = cache_folder() / "lexicons" / name
    if path.is_file() and is_whole(path):
        return path
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        _convert(old, path)
    except OSError:  # a home that cannot be written costs time, not the lexicon
        path = Path(files.enter_context(tempfile.TemporaryDirectory()), name)
        _convert(old, path)
    return path


def _convert(old: Database, path: Path) -> None:
    try:
        ((language, other, is_memory, _, expected),) = old.query("SELECT * FROM about")
        rows = old.query("SELECT * FROM links")
        digest = hashlib.sha256(repr((language, other)).encode())
        for row in rows:
            digest.update(repr((*row[:-1], round(row[-1], 1))).encode())
    except (ValueError, TypeError):
        raise ConfigError(f"{old.path} is damaged") from None
    if digest.hexdigest()[:8] != expected or old.query("PRAGMA integrity_check") != [("ok",)]:
        raise ConfigError(f"{old.path} is damaged: it fails its checksum. Import it again.")
    role: Role = "thesaurus" if language == other else "memory" if is_memory else "dictionary"

    def links() -> Iterator[Link]:
        for word, pos, kind, text, synset, weight in rows:
            english = None if synset or role == "thesaurus" else word
            key = headword_key(word, pos, synset)
            yield Link(key, Term(text), weight * TRUST_BY_KIND[kind], english)

    compile_pack(path, About(language, other, role), links())
