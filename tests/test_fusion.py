"""Components that fusion has no weights for must still count sensibly."""

import pytest

import swatkit
from swatkit.testing import fake, plugin
from toys import lemmas

TEXT = "They bought a new [car] last week."


async def ranked(config=None, text=TEXT, **kinds):
    plugins = [plugin(**kinds)] if kinds else []
    async with swatkit.Engine(config=config or {}, plugins=plugins) as engine:
        result = await engine.substitute(text)
    assert result.ok
    return result


def ranker(scores):
    class Ranker:
        async def rank(self, choice):
            return scores(choice.candidates)

    return Ranker


async def test_a_new_dictionary_adds_words_without_burying_the_rest():
    usual = lemmas(await ranked())
    result = await ranked(dictionaries={"slang": fake("dictionaries", {"car": ["buga"]})})
    assert {"buga", usual[0]} <= set(lemmas(result)[:3])
    many = fake("dictionaries", {"car": [swatkit.Entry(f"x{n}") for n in range(50)]})
    assert lemmas(await ranked(dictionaries={"noise": many}))[:3] == usual[:3]


async def test_a_new_dictionary_answers_for_an_unknown_word():
    own = fake("dictionaries", {"blorft": ["blorfo", "blorfín"]})
    assert lemmas(await ranked(text="a [blorft]", dictionaries={"own": own})) == [
        "blorfo",
        "blorfín",
    ]


@pytest.mark.parametrize("scale", [0.001, 1000])
async def test_a_new_ranker_counts_whatever_its_scale(scale):
    fourth = lemmas(await ranked())[3]
    fan = ranker(lambda candidates: {word: scale * (word == fourth) for word in candidates})
    assert lemmas(await ranked(rankers={"fan": fan}))[0] == fourth
    muted = {"rankers": {"fan": {"weight": 0}}}
    assert lemmas(await ranked(muted, rankers={"fan": fan}))[3] == fourth


async def test_an_indifferent_ranker_changes_nothing():
    flat = ranker(lambda candidates: dict.fromkeys(candidates, 3.0))
    assert (await ranked(rankers={"flat": flat})).substitutes == (await ranked()).substitutes


async def test_a_ranker_can_propose():
    result = await ranked(rankers={"poet": ranker(lambda _: {"bólido rojo": 1.0})})
    assert "bólido rojo" in lemmas(result)[:5]


async def test_a_translators_word_is_evidence():
    assert lemmas(await ranked())[0] != "vehículo"
    mt = fake("translators", {TEXT.replace("[car]", "car"): "Compraron unos vehículos nuevos."})
    result = await ranked(translators={"mt": mt})
    assert lemmas(result)[0] == "vehículo"
    assert result.alignments[0].passage.word == "vehículos"


async def test_ngrams_are_evidence_once_configured():
    result = await ranked({"ngrams": {"ngram": {}}})
    assert any(each.ngram and "coherence" in each.evidence for each in result.substitutes)


@pytest.mark.parametrize(
    "content",
    [
        "source,target,pos\ncar,buga,n\ncar,carrear,v\n",
        "\ufeffHouse terms\r\n\r\nEnglish;Spanish;POS\r\nCar; buga ;Noun\r\n;;\r\n",
    ],
)
async def test_a_glossarys_terms_come_first(tmp_path, content):
    (tmp_path / "terms.csv").write_text(content, "utf-8")
    result = await ranked({"dictionaries": {"glossary": {"path": "terms.csv"}}})
    assert lemmas(result)[:2] == ["buga", lemmas(await ranked())[0]]
    assert result.substitutes[0].score > result.substitutes[1].score
    assert "carrear" not in lemmas(result)


async def test_a_glossary_knows_its_own_plurals(tmp_path):
    (tmp_path / "terms.csv").write_text("source,target\nflux widget,cachivache\n")
    config = {"dictionaries": {"glossary": {"path": "terms.csv"}}}
    assert lemmas(await ranked(config, "Two [Flux widgets] broke.")) == ["cachivache"]


async def test_a_glossary_can_ban(tmp_path):
    usual = lemmas(await ranked())
    config = {"dictionaries": {"glossary": {"path": "terms.csv", "mode": "ban"}}}
    (tmp_path / "terms.csv").write_text(f"source,target\ncar,{usual[0]}\n", "utf-8")
    assert lemmas(await ranked(config))[:5] == usual[1:6]
