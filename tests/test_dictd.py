"""Against a real dictd, with Debian's FreeDict."""

import asyncio
import os
import tempfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

import swatkit
from daemons import free_port, needs, require, running
from swatkit_lexicon.dictd import freedict
from swatkit_lexicon.dictd.client import Dictd
from toys import check_built_in, lemmas, without

DATABASE = """database fd-{0} {{
  data /usr/share/dictd/freedict-{0}.dict.dz
  index /usr/share/dictd/freedict-{0}.index
}}
"""


@pytest.fixture(scope="module")
def port():
    for pair in "eng-spa", "spa-eng":
        needs(os.path.exists(f"/usr/share/dictd/freedict-{pair}.index"), f"dict-freedict-{pair}")
    # Not pytest's folder, which is private: run as root, dictd turns into another user.
    with tempfile.NamedTemporaryFile("w") as config, tempfile.TemporaryDirectory() as folder:
        config.write(DATABASE.format("eng-spa") + DATABASE.format("spa-eng"))
        config.flush()
        os.chmod(config.name, 0o644)
        port = free_port()
        command = [require("dictd"), "-c", config.name, "--listen-to", "127.0.0.1", "-p", port]
        with running([*command, "--pid-file", f"{folder}/pid", "-d", "nodetach"], port):
            yield port


async def answers(texts, **options):
    config = without(dictionaries=["lexicon"])
    config["dictionaries"]["dictd"] = options
    async with swatkit.Engine("dict", config=config) as engine:
        return [result async for result in engine.stream(texts)]


async def test_looks_words_up_and_keeps_commands_out_of_them(port):
    texts = [
        "two [dogs]",
        "[blorft]",
        {"text": "[x]", "lemma": 'a" \\\r\nQUIT'},
        '[a "b\\ c]',
        "a [house]",
    ]
    results = await answers(texts, port=port)
    assert [result for result in results if not result.ok] == []
    assert "perro" in lemmas(results[0])
    assert [lemmas(result) for result in results[1:4]] == [[], [], []]
    assert "casa" in lemmas(results[4])


async def test_reverse(port):
    dictionary = Dictd(port=port, reverse_database="fd-spa-eng")
    (found,) = await dictionary.lookup_batch([swatkit.Word("perro", None, "es", "en")])
    assert "dog" in found


async def test_a_wrong_database_is_a_failure_not_an_empty_answer(port):
    (result,) = await answers(["a [dog]"], port=port, database="nonesuch")
    assert "550" in result.failures[0].error


async def test_a_busy_or_dropped_connection_is_retried():
    script = [
        b"420 busy\r\n",
        b"220 hello\r\n150 1\r\n151 dog",
        b"220 hello\r\n150 1\r\n151 dog\r\ndog /d/\r\nperro, can\r\n..dotted\r\n.\r\n250 ok\r\n",
    ]

    async def serve(reader, writer):
        writer.write(script.pop(0))
        await reader.readline()
        writer.close()

    async with await asyncio.start_server(serve, "127.0.0.1", 0) as server:
        (result,) = await answers(["a [dog]"], port=server.sockets[0].getsockname()[1])
    assert lemmas(result) == ["perro", "can"]


@given(st.lists(st.lists(st.text("abñ", min_size=1), min_size=1), min_size=1), st.booleans())
def test_freedict_entries(meanings, has_definitions):
    definition = "\n(old) A thing, or so." * has_definitions
    lines = (f"{n}. {', '.join(words)}{definition}" for n, words in enumerate(meanings, 1))
    article = freedict.parse("hot dog /hɒt/ /dɒɡ/ <n>\n" + "\n".join(lines))
    assert (article.word, article.pos) == ("hot dog", "n")
    assert [words for words, _ in article.meanings] == meanings


async def test_the_contract(port):
    await check_built_in("dictionaries", "dictd", {"port": port})
