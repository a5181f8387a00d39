"""Fetch the registry packages that the recipes read. Needs micromamba, apt and dpkg."""

import hashlib
import subprocess
from urllib.request import urlopen

from training.paths import DEBIAN, NLTK_DATA, SOURCES

NLTK_PACKAGE = "nltk_data=2022.05.27"
DOCUMENTS = ("debian-handbook", "libreoffice-help-es")  # from Debian 12
# Debian 13's edition, named by its place in the pool so that Debian 12 can fetch it too.
WIKDICT = "pool/main/f/freedict-wikdict/dict-freedict-eng-spa_2024.11.01-2_all.deb"
WIKDICT_SHA256 = "e84d62e8b0643375d08046d0b0bbf4865fdad55b7c88c806a4b8db21bd5ce541"


def build() -> None:
    DEBIAN.mkdir(parents=True, exist_ok=True)
    if not NLTK_DATA.exists():
        # NLTK reads only files that have one link, and that no one else can write.
        create = ["micromamba", "create", "-y", "--always-copy", "--no-deps", "-c", "conda-forge"]
        subprocess.run([*create, "-p", SOURCES / "nltk", NLTK_PACKAGE], check=True)
        subprocess.run(["chmod", "-R", "go-w", SOURCES / "nltk"], check=True)
    subprocess.run(["apt-get", "download", *DOCUMENTS], cwd=DEBIAN, check=True)
    with urlopen(_debian_mirror() + WIKDICT) as reply:
        content = reply.read()
    if hashlib.sha256(content).hexdigest() != WIKDICT_SHA256:
        raise SystemExit(f"{WIKDICT} does not have the expected SHA-256")
    (DEBIAN / WIKDICT.rpartition("/")[2]).write_bytes(content)
    for package in DEBIAN.glob("*.deb"):
        subprocess.run(["dpkg", "-x", package, DEBIAN / package.name.split("_")[0]], check=True)


def _debian_mirror() -> str:
    command = ["apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian"]
    return subprocess.check_output(command, text=True).split()[0]
