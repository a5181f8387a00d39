"""Fetch the registry packages that the recipes read. Needs micromamba, apt and dpkg."""

import hashlib
import subprocess
from urllib.request import urlopen

from training.paths import DEBIAN, NLTK_DATA, SOURCES

NLTK_PACKAGE = "nltk_data=2022.05.27"
DOCUMENTS = ("debian-handbook", "libreoffice-help-es")  # from Debian 12
# Debian 13's editions, named by their place in the pool so that Debian 12 can fetch them too.
WIKDICT = "pool/main/f/freedict-wikdict/dict-freedict-{}_2024.11.01-2_all.deb"
FROM_ENGLISH = {"eng-spa": "e84d62e8b0643375d08046d0b0bbf4865fdad55b7c88c806a4b8db21bd5ce541"}
BETWEEN_OTHERS = {
    "deu-fra": "45c6c1a72753b80a87056dfe372778d8a8fed1267a8c96225ffebd1f377d7581",
    "deu-spa": "980427bcb67f4e90305173361aec2acd7bcb67e1a12325020115d9c18e24b688",
    "fra-deu": "6a1199eb24e6852b53fb44df987f8e7062966b2ab4843d1f38099575f0433313",
    "fra-ita": "17f538fe70c83f588108c8aa2144c96e6359af76fdf37c5343c24a5a9429dfed",
    "fra-por": "f6fe8e973c66938cbf128cb0bb9ad98b90909b5ec27a7a89ad21d24152bf4790",
    "fra-spa": "a088be7910a48ff90f1071bb37a5524213a9a0bfe880c01b15868f297271daff",
    "ita-nld": "c153d9d56cdedba17eac6d8c44627578411607e2aa5143cc5fc8e858e849e937",
    "ita-por": "e6b0560ed289307e6df4c713f2f84b1c68c92b5fbacc131c67b4c411e13fe235",
    "ita-spa": "87b0d4315080f06576f35c2c3dff0d52f00bd4270e5fd953c4793b9aa3bcb5f5",
    "nld-ita": "b82a26911916a3345eb9deb89bf268457da2dee3e672ec9dec1565a7def07c7d",
    "nld-por": "7c9e554b4122f1c16000a2e59cdc3f18e7ca651eccbfc3b179b05de68b11c194",
    "nld-spa": "5cb672f4ec9289fae610a118e15bd8bfc1b9d92a2e8460aa41f6c19cff7a5945",
    "por-fra": "f09e101ccee0d1aec55836bc6b1addd3a64d7f26aa67982c280164aad8b70da4",
    "por-spa": "565cc817f39d0dfb48f3e3244eee68c4fde8c8a40f89eb717c9332a2823899dd",
    "spa-fra": "f3d12f0ad40fb7c328a354b60890a21a5cb37d4eda974111a9f393453825c6d7",
}


def build() -> None:
    DEBIAN.mkdir(parents=True, exist_ok=True)
    if not NLTK_DATA.exists():
        # NLTK reads only files that have one link, and that no one else can write.
        create = ["micromamba", "create", "-y", "--always-copy", "--no-deps", "-c", "conda-forge"]
        subprocess.run([*create, "-p", SOURCES / "nltk", NLTK_PACKAGE], check=True)
        subprocess.run(["chmod", "-R", "go-w", SOURCES / "nltk"], check=True)
    subprocess.run(["apt-get", "download", *DOCUMENTS], cwd=DEBIAN, check=True)
    for pair, checksum in (FROM_ENGLISH | BETWEEN_OTHERS).items():
        place = WIKDICT.format(pair)
        with urlopen(_debian_mirror() + place) as reply:
            content = reply.read()
        if hashlib.sha256(content).hexdigest() != checksum:
            raise SystemExit(f"{place} does not have the expected SHA-256")
        (DEBIAN / place.rpartition("/")[2]).write_bytes(content)
    for package in DEBIAN.glob("*.deb"):
        subprocess.run(["dpkg", "-x", package, DEBIAN / package.name.split("_")[0]], check=True)


def _debian_mirror() -> str:
    command = ["apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian"]
    return subprocess.check_output(command, text=True).split()[0]
