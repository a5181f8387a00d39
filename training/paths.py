"""Where the recipes read and write."""

from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
DICTIONARY = ROOT / "dictionary"
BUILD = ROOT / "build"
SOURCES = BUILD / "sources"
NLTK_DATA = SOURCES / "nltk" / "lib" / "nltk_data"
CORPORA = NLTK_DATA / "corpora"
DEBIAN = SOURCES / "debian"


def shipped(package: str, name: str) -> Path:
    """The place of a built file inside a plugin package."""
    folder = ROOT / "plugins" / package / "data"
    folder.mkdir(exist_ok=True)
    return folder / name
