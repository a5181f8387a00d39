"""The hooks that a plugin implements. Each calls `register(name, factory)` for what it offers.

A factory is a class or a function whose typed keyword parameters are its options. Give it as
"module:attribute" and nothing is imported until it is used.
"""

from collections.abc import Callable
from typing import Any

import pluggy

hookspec = pluggy.HookspecMarker("swatkit")
hookimpl = pluggy.HookimplMarker("swatkit")

Register = Callable[[str, Callable[..., Any] | str], None]


@hookspec
def register_analysers(register: Register) -> None:
    """Analysers work out the target's lemma, part of speech and sense."""


@hookspec
def register_dictionaries(register: Register) -> None:
    """Dictionaries translate a lemma, whatever its sentence."""


@hookspec
def register_thesauri(register: Register) -> None:
    """Thesauri list a lemma's synonyms."""


@hookspec
def register_stemmers(register: Register) -> None:
    """Stemmers list the words that share a stem."""


@hookspec
def register_lemmatisers(register: Register) -> None:
    """Lemmatisers undo the inflection of a word out of context."""


@hookspec
def register_ngrams(register: Register) -> None:
    """N-gram counts tell how often a word has stood between others."""


@hookspec
def register_translators(register: Register) -> None:
    """Translators translate a sentence."""


@hookspec
def register_aligners(register: Register) -> None:
    """Aligners find the target in a translation."""


@hookspec
def register_rankers(register: Register) -> None:
    """Rankers score candidates in their sentence, and may add more."""


@hookspec
def register_inflectors(register: Register) -> None:
    """Inflectors put substitutes into the form that the sentence needs."""


@hookspec
def register_packs(register: Register) -> None:
    """Packs hold a language's words. The factory takes nothing, and returns the file's path."""


@hookspec
def register_grammars(register: Register) -> None:
    """Grammars read a source language. Each is registered under its language's code."""


@hookspec
def register_clusters(register: Register) -> None:
    """Clusters spread a run over machines. The factory takes an address and an Engine's options."""


@hookspec
def register_systems(register: Register) -> None:
    """Systems are recipes that turn components' answers into a ranking."""


@hookspec
def register_commands(register: Register) -> None:
    """Commands are click commands, added to the `swatkit` program."""
