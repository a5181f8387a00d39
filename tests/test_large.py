"""The `large` extra, with its real models. They are 3 GB, so these run only when asked for."""

import os

import pytest

import swatkit
from swatkit import Bitext, Message, Passage
from swatkit_encoder.large import models
from swatkit_encoder.large.translator import steering
from toys import check_built_in, lemmas

with_models = pytest.mark.skipif(
    not os.environ.get("SWATKIT_TEST_ALL"), reason="set SWATKIT_TEST_ALL=1 to use the hub models"
)


def test_without_the_extra_the_error_says_how_to_get_it(cli, monkeypatch):
    monkeypatch.setattr("swatkit_encoder.large.models.find_spec", lambda _: None)
    outcome = cli("run", "a [dog]", "--system=fusion-large")
    assert outcome.exit_code == 2
    assert '".[large]"' in outcome.stderr


class Tokenizer:
    """What `steering` reads of a tokenizer. The real ones' models are not run in these tests."""

    def __init__(self, *tokens, **attributes):
        self.get_vocab = lambda: {token: number for number, token in enumerate(tokens)}
        vars(self).update(attributes)


@pytest.mark.parametrize(
    ("tokenizer", "expected"),
    [
        (Tokenizer("eng_Latn", "por_Latn"), ("", {"forced_bos_token_id": 1})),
        (Tokenizer("__de__", "__en__", "__pt__"), ("", {"forced_bos_token_id": 2})),
        (Tokenizer(supported_language_codes=[">>por<<", ">>pob<<"]), (">>pob<< ", {})),
        (Tokenizer(target_lang="pt"), ("", {})),
    ],
    ids=["NLLB", "M2M", "Marian of several", "Marian"],
)
def test_a_hub_model_is_steered_to_the_language_or_refused(tokenizer, expected):
    assert steering(tokenizer, Message("a", "en", "pt", region="BR")) == expected
    with pytest.raises(swatkit.LanguageError, match="into nl"):
        steering(tokenizer, Message("a", "en", "nl"))


@with_models
def test_offline_downloads_nothing(program, tmp_path):
    empty = os.environ | {"HF_HUB_CACHE": str(tmp_path / "hub")}
    outcome = program("run", "a [dog]", "--system=fusion-large", "--offline", env=empty)
    assert outcome.returncode == 2
    assert "has not been downloaded" in outcome.stderr


@with_models
async def test_fusion_large_follows_the_sentence_whatever_its_batch():
    texts = [
        "The [coach] told the team to rest.",
        "We took the night [coach] to Leeds.",
        "The [blorft] hummed.",
        "A <mask> on the [table] " + "and on " * 200,
    ]
    async with swatkit.Engine("fusion-large") as engine:
        together = [result async for result in engine.stream(texts)]
        assert [await engine.substitute(text) for text in texts] == together
    assert all(result.ok for result in together)
    assert lemmas(together[0])[0] == "entrenador"
    assert lemmas(together[1])[0] in ("autocar", "autobús")
    assert lemmas(together[2]) == []


@with_models
def test_the_embedding_aligner():
    from swatkit_encoder.large.aligner import Aligner

    english, spanish = "The white house is big.", "La casa blanca es grande."
    bitexts = [Bitext(Passage(english, *span), spanish, "es") for span in ((4, 9), (10, 15))]
    spans = Aligner(offline=False).align_batch(bitexts)
    assert [spanish[start:end] for start, end in spans] == ["blanca", "casa"]


@with_models
def test_a_hub_translator():
    from swatkit_encoder.large.translator import Translator

    t5 = Translator(False, "google-t5/t5-small", "translate English to German: ")
    texts = ["The house is small.", "I have a dog and a cat."]
    house, dog = t5.translate_batch([Message(text, "en", "de") for text in texts])
    assert "Haus" in house
    assert "Hund" in dog
    assert t5.translate_batch([Message("Hund", "de", "en")]) == [None]


@with_models
@pytest.mark.parametrize(
    "label", ["analysers.senses", "analysers.roberta", "rankers.labse", "aligners.embedding"]
)
async def test_the_contract(label):
    for model in models.MPNET, models.ROBERTA, models.LABSE:
        model.fetch()  # first, since the hub's client keeps its connection
    await check_built_in(*label.split("."))


@with_models
async def test_the_translators_contract():
    from huggingface_hub import hf_hub_download

    files = "config.json", "generation_config.json", "model.safetensors", "tokenizer.json"
    paths = [hf_hub_download("google-t5/t5-small", file) for file in files]
    options = {"model": os.path.dirname(paths[0]), "prompt": "translate English to German: "}
    requests = [Message(text, "en", "de") for text in ("The dog sleeps.", "We sold the house.")]
    await check_built_in("translators", "hub", options, requests)
