"""The default system, with the shipped tables and encoder."""

import pytest

import swatkit
from toys import lemmas


@pytest.mark.parametrize(
    ("text", "lemma", "pos"),
    [
        ("I can [can] peaches.", "can", "v"),
        ("The [dog’s] bowl", "dog", "n"),
        ("The [dog's] bowl", "dog", "n"),
        ("‘a [fair] price’", "fair", "a"),
        ("[Banks] fell.", "bank", "n"),
        ("She [fries] the fish.", "fry", "v"),
        ("I [saw] it.", "see", "v"),
        ("a rusty [saw]", "saw", "n"),
        ("She [left].", "leave", "v"),
        ("She [won't] come.", "will", "v"),
        ("He [gave up] smoking.", "give up", "v"),
        ("He [gave] it up.", "give up", "v"),
        ("He [gave it up].", "give up", "v"),
        ("He [gave] it to me.", "give", "v"),
        ("She [put] the cup on the table.", "put", "v"),
        ("an [ice cream] van", "ice cream", "n"),
        ("They ate two hot [dogs] each.", "hot dog", "n"),
        ("She works at a [bank] downtown.", "bank", "n"),
        ("We flew to [Spain] in June.", "Spain", "n"),
    ],
)
def test_lemma_and_part_of_speech(fusion, text, lemma, pos):
    result = fusion.substitute(text)
    assert (result.lemma, result.pos) == (lemma, pos)
    assert result.substitutes


def test_capitals_change_nothing(fusion):
    shouted, plain = map(
        fusion.substitute, ["BREAKING: [PLANT] TO CLOSE", "breaking: [plant] to close"]
    )
    assert (shouted.lemma, shouted.substitutes) == ("plant", plain.substitutes)


def test_a_hint_wins(fusion):
    assert fusion.substitute("He ordered [fries].").pos == "n"
    result = fusion.substitute("He ordered [fries].", pos="verb")
    assert (result.pos, result.substitutes[0].lemma) == ("v", "freír")


@pytest.mark.parametrize(
    ("text", "acceptable"),
    [
        ("The [coach] told the team to rest.", {"entrenador"}),
        ("We took the night [coach] to Leeds.", {"autocar", "autobús"}),
        pytest.param(
            "He [gave] it up.",
            {"dejar", "abandonar", "renunciar"},
            marks=pytest.mark.xfail(strict=True, reason="the object is not heeded: rendirse"),
        ),
        ("a [hotel] room", {"hotel"}),
        ("I [can] swim.", {"poder", "saber"}),
    ],
)
def test_first_answer(fusion, text, acceptable):
    assert fusion.substitute(text).substitutes[0].lemma in acceptable


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("The [blorft] hummed.", "no dictionary"),
        ("It cost [42] pounds.", "number"),
    ],
)
def test_no_confident_invention(fusion, text, reason):
    result = fusion.substitute(text)
    assert result.ok
    assert reason in result.note
    assert sum(substitute.score for substitute in result.substitutes) < 0.2


def test_names_stay_names_unless_they_have_a_translation_and_a_gloss_passes_over_them(fusion):
    text = "We met Mr Baker, Okonkwo and Harry Potter in Turkey."
    names = "Baker", "Okonkwo", "Potter", "Turkey"
    assert [fusion.substitute(text, target=name).best[0] for name in names] == [
        *names[:3],
        "Turquía",
    ]
    assert [result.lemma for result in fusion.gloss(text)] == ["meet", "Turkey"]


def test_a_phrase_is_one_result_with_the_span_of_each_word(fusion):
    text = "He gave it up, although two of us ate ice cream in New York."
    found = {r.lemma: [text[start:end] for start, end in r.spans] for r in fusion.gloss(text)}
    assert found == {
        "give up": ["gave", "up"],
        "although": [],
        "eat": [],
        "ice cream": ["ice", "cream"],
        "New York": ["New", "York"],
    }
    assert fusion.substitute(text, target="up").lemma == "give up"


def test_a_verb_is_read_with_its_particle(fusion):
    texts = "[Look] up the word in a dictionary.", "She [looked] at the chimney."
    assert [fusion.substitute(text).best[0] for text in texts] == ["buscar", "mirar"]


@pytest.mark.xfail(strict=True, reason="read as the phrase: levantar la vista")
def test_a_preposition_is_not_taken_for_a_particle(fusion):
    assert fusion.substitute("She knelt and [looked] up the chimney.").best == ("mirar",)


@pytest.mark.parametrize(
    ("to", "expected", "label"),
    [
        ("es-ES", "ordenador", "ES"),
        ("es-419", "computadora", "LatAm"),
        ("es_mx", "computadora", "LatAm"),
    ],
)
def test_a_regions_word_comes_first_with_its_label(fusion, to, expected, label):
    best = fusion.substitute("Turn on the [computer].", to=to).substitutes[0]
    assert (best.lemma, label in best.labels) == (expected, True)


def test_an_unknown_region_is_said_once(cli):
    outcome = cli("run", "a [dog]", "a [cat]", "--to=es-GQ")
    assert (outcome.exit_code, outcome.stderr.count("es-GQ")) == (0, 1)


def test_a_coarse_word_is_only_for_a_coarse_meaning_and_has_its_label(fusion):
    for text in "My [pussy] cat is asleep on the sofa.", "a school for [disabled] children":
        assert not any(
            {"vulgar", "offensive"} & set(s.labels) for s in fusion.substitute(text).substitutes
        )
    shit = fusion.substitute("I stepped in dog [shit].").substitutes[0]
    assert (shit.lemma, shit.labels) == ("mierda", ("vulgar",))


def test_substitutes_are_distinct_lemmas_that_explain_themselves(fusion):
    result = fusion.substitute("The [coach] told the team to rest.")
    scores = [substitute.score for substitute in result.substitutes]
    assert scores == sorted(scores, reverse=True)
    assert 0.3 < sum(scores) <= 1
    assert len(set(lemmas(result))) == 10
    assert "entrenadora" not in lemmas(result)
    first = result.substitutes[0]
    assert first.english == (first.meaning,)
    assert first.proposed_by == ("lexicon",)
    assert first.evidence["rankers.lexicon.meaning"] > 0


def test_an_answer_does_not_depend_on_its_batch(fusion):
    texts = [
        "The [coach] told the team to rest.",
        "A [light] breeze!!! " + "very " * 60,
        "[Run]",
        "She [runs] a shop that sells 1000000 things, from Zanzibar to Ürümqi.",
    ]
    alone = [fusion.substitute(text) for text in texts]
    assert list(fusion.stream(texts * 20)) == alone * 20


def test_a_long_text_answers_as_its_sentence_does(fusion):
    sentence, pages = "The [bank] was muddy.", "Interest rates rose and loans fell. " * 900
    assert fusion.substitute(pages + sentence + " " + pages).substitutes == (
        fusion.substitute(sentence).substitutes
    )


@pytest.mark.parametrize("system", ["swat-e", "dict", "dictcorp"])
async def test_the_papers_systems_work_from_the_wheel_alone(system):
    async with swatkit.Engine(system) as engine:
        result = await engine.substitute("They bought a new [house] in the village.")
    assert "casa" in lemmas(result)
    scores = [substitute.score for substitute in result.substitutes]
    assert scores == sorted(set(scores), reverse=True)
