"""The paper's worked examples, then its systems over resources small enough to check by hand."""

import pytest

import swatkit
from swatkit.scoring.keys import Gold, Key
from swatkit.scoring.scorer import mark
from swatkit.systems import paper
from swatkit.systems.paper import Triple
from swatkit.testing import fake, fake_counts, plugin
from toys import ONLY_TOYS, lemmas


def test_coherence_sorts_by_length_then_frequency_and_sums_windows():
    seen = [("a", 2, 900), ("b", 3, 2), ("a", 3, 2), ("a", 3, 1), ("c", 1, 5000), ("d", 4, 0)]
    assert paper.coherence(map(Triple._make, seen)) == [("a", 3, 3), ("b", 3, 2), ("a", 2, 900)]


def test_transfer_merges_87_and_61_into_148():
    english = [Triple("e1", 4, 87), Triple("e2", 4, 61), Triple("e2", 3, 500)]
    assert paper.transfer(english, {"e1": ["s1"], "e2": ["s1", "s2"]}) == [
        ("s1", 4, 148),
        ("s2", 4, 61),
        ("s1", 3, 500),
        ("s2", 3, 500),
    ]


@pytest.mark.parametrize(
    ("triples", "best"),
    [
        ([("a", 4, 100), ("b", 4, 75), ("c", 4, 74)], ["a", "b"]),
        ([("a", 4, 100), ("b", 3, 9000)], ["a"]),
        ([("a", 4, 100), ("b", 4, 80), ("c", 4, 65)], ["a", "b"]),
    ],
)
def test_figure_1(triples, best):
    assert paper.hedged_best(list(map(Triple._make, triples))) == best


def test_oot_is_filled_cyclically():
    assert paper.filled(list("abcd")) == list("abcdabcdab")
    assert paper.filled(list("abcdefghijkl")) == list("abcdefghij")
    assert paper.filled([]) == []


def test_oot_keeps_the_aligned_word():
    assert paper.keeping(list("abcdefghijk"), "c") == list("abcdefghij")
    assert paper.keeping(list("abcdefghijk"), "w") == list("abcdefghiw")
    assert paper.keeping(list("abcdefghijk"), "k") == list("abcdefghik")


def test_feliz_contento_alegre():
    key = Key("happy", "a", "1")
    item = Gold([(key, [("feliz", 2), ("contento", 1), ("alegre", 1)])]).items[key]
    assert mark(item, ["feliz", "contento"], "oot").credit == 0.75
    assert mark(item, ["feliz", "contento"] * 5, "oot").credit == 3.75
    assert mark(item, ["feliz", "contento", *"abcdefgh"], "oot").credit == 0.75
    assert mark(item, ["feliz", "contento"], "best").credit == 0.375


async def answer(system, text, counts, config=None, **more):
    first = {"bug": ["bicho", "fallo"], "hitch": ["enganche", "fallo"], "insect": ["bicho"]}
    toys = plugin(
        dictionaries={
            "first": fake("dictionaries", first),
            "second": fake("dictionaries", {"bug": ["error"], "flaw": ["error", "fallo"]}),
        },
        thesauri={"roget": fake("thesauri", {"bug": ["hitch", "flaw", "insect"]})},
        stemmers={"stems": fake("stemmers", {"flaw": ["flaws", "flawed"]})},
        ngrams={"web": fake_counts(counts)},
        **more,
    )
    async with swatkit.Engine(system, config=ONLY_TOYS | (config or {}), plugins=[toys]) as engine:
        return await engine.substitute(text)


async def test_swat_e_filters_enganche_out_of_the_translations_of_bug():
    counts = {"a hitch in the": 87, "a flaw in the": 40, "flaws in the code": 21, "a insect": 9}
    result = await answer("swat-e", "a [bug] in the code", counts)
    assert [s.evidence for s in result.substitutes] == [
        {"4-grams": 148},
        {"4-grams": 61},
        {"2-grams": 9},
    ]
    assert lemmas(result) == ["fallo", "error", "bicho"]
    assert result.best == ("fallo",)
    assert result.oot == (("fallo", "error", "bicho") * 4)[:10]
    assert result.substitutes[0].ngram == "a hitch in the"
    assert result.substitutes[1].proposed_by == ("second",)


async def test_swat_e_repeats_a_word_once_for_each_length_and_hedges_ties():
    result = await answer("swat-e", "a [bug] in it", {"a flaw in": 5, "a flaw": 7, "a insect": 8})
    assert result.oot[:5] == ("fallo", "error", "bicho", "fallo", "error")
    assert result.best == ("fallo", "error")


async def test_swat_e_backs_off_to_unigrams():
    result = await answer("swat-e", "a [bug]", {"error": 9, "bicho": 5})
    assert lemmas(result) == ["error", "bicho", "fallo"]
    assert "unigram" in result.note


async def test_baselines():
    counts = {"error": 9, "fallo": 5}
    assert (await answer("dict", "a [bug]", counts)).oot == ("bicho", "fallo", "error")
    assert (await answer("dictcorp", "a [bug]", counts)).oot == ("error", "fallo", "bicho")


async def test_dictcorp_goes_by_each_languages_frequencies_or_says_that_it_cannot():
    own = plugin(dictionaries={"own": fake("dictionaries", {"blorft": ["b", "a"]})})
    async with (
        swatkit.Engine("dict", to="fr") as plain,
        swatkit.Engine("dictcorp", to="fr", plugins=[own]) as counted,
    ):
        listed, reordered = [
            await engine.substitute("They [run] a shop.") for engine in (plain, counted)
        ]
        assert "no frequencies" in (await counted.substitute("a [blorft]")).note
    assert (reordered.note, reordered.oot == listed.oot) == (None, False)


async def swat_s(text, google, yahoo=None, counts=None, config=None, **more):
    translators = {
        "google": fake("translators", google),
        "yahoo": fake("translators", yahoo or {}),
    }
    return await answer("swat-s", text, counts or {}, config, translators=translators, **more)


def found(result):
    (alignment,) = result.alignments
    return alignment.translator, alignment.step, alignment.passage.word


async def test_step_1_takes_the_variant_nearest_in_position():
    google = {"flaws are one thing and a bug another": "los fallos son una cosa y dos errores otra"}
    result = await swat_s(
        "flaws are one thing and a [bug] another",
        google,
        counts={"y dos bicho": 2, "dos fallo": 50},
    )
    assert found(result) == ("google", "dictionary", "errores")
    assert result.best == ("bicho",)
    assert result.oot[:4] == ("bicho", "fallo", "error", "bicho")


async def test_step_2_translates_each_word_back():
    result = await swat_s("a [bug] here", {"a bug here": "un defecto aquí", "defecto": "Flaw"})
    assert found(result) == ("google", "back-translation", "defecto")
    assert result.oot == ("defecto",) * 10


async def test_step_2_reverses_the_dictionary_for_a_one_way_translator():
    class Reverse:
        async def lookup(self, word):
            return ["flaw"] if (word.text, word.language) == ("defecto", "es") else []

    toys = plugin(
        dictionaries={"both": Reverse, "forward": fake("dictionaries", {"bug": ["bicho"]})},
        thesauri={"roget": fake("thesauri", {"bug": ["flaw"]})},
        translators={"one-way": fake("translators", {"the bug": "los defectos"})},
    )
    async with swatkit.Engine("swat-s", config=ONLY_TOYS, plugins=[toys]) as engine:
        result = await engine.substitute("the [bug]")
    assert found(result) == ("one-way", "back-translation", "defectos")


async def test_step_3_tries_the_second_translator_before_quotation_marks():
    google = {"a bug here": "algo aquí", 'a "bug" here': 'un "gazapo" aquí'}
    result = await swat_s("a [bug] here", google, {"a bug here": "un fallo aquí"})
    assert found(result) == ("yahoo", "dictionary", "fallo")


async def test_step_4_quotes_the_target_and_unquotes_the_translation():
    google = {"a bug here": "algo aquí", 'a "bug" here': "un «gazapo» aquí"}
    result = await swat_s("a [bug] here", google, counts={"un fallo aquí": 3})
    assert found(result) == ("google", "quotation", "gazapo")
    assert lemmas(result) == ["fallo", "gazapo"]


async def test_swat_s_backs_off_when_no_step_finds_the_target():
    result = await swat_s("a [bug] here", {"a bug here": "algo aquí"}, counts={"error": 3})
    assert result.ok
    assert result.alignments == ()
    assert result.best == ("error",)


async def test_steps_can_be_reordered():
    google = {"a bug here": "un fallo aquí", 'a "bug" here': 'un "gazapo" aquí'}
    config = {"systems": {"swat-s": {"rounds": [["quotation", "dictionary"]]}}}
    assert found(await swat_s("a [bug] here", google, config=config))[1] == "quotation"


@pytest.mark.parametrize(("span", "step"), [((3, 9), "mine"), (None, "dictionary")])
async def test_an_aligner_goes_first_and_may_pass(span, step):
    class Aligner:
        async def align(self, bitext):
            return span

    google = {"a bug here": "un gazapo o fallo"}
    assert found(await swat_s("a [bug] here", google, aligners={"mine": Aligner}))[1] == step


async def test_a_span_outside_the_sentence_is_blamed_on_its_plugin():
    class Aligner:
        async def align(self, bitext):
            return 3, 99

    result = await swat_s("a [bug] here", {"a bug here": "un fallo"}, aligners={"wild": Aligner})
    (failure,) = result.failures
    assert failure.component == "aligners.wild"
    assert "outside its sentence" in failure.error


def test_swat_s_says_how_to_get_a_translator(cli):
    outcome = cli("run", "a [bug]", "--system", "swat-s")
    assert outcome.exit_code == 2
    assert "apt install apertium apertium-eng-spa" in outcome.stderr
