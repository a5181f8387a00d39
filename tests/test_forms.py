import pytest

from swatkit import Slot
from swatkit_spanish.inflector import Inflector

INFLECTOR = Inflector()


def form(lemma, pos, inflection):
    return INFLECTOR.inflect_batch([Slot((lemma,), pos, inflection, "es")])[0][0]


@pytest.mark.parametrize(
    ("text", "expected", "gender"),
    [
        ("The [coaches] told the team to rest.", "entrenadores", "m"),
        ("The [dog’s] bowl", "perro", "m"),
        ("Two [women] came.", "mujeres", "f"),
        ("We ate two [ice creams].", "helados", "m"),
        ("They are not [sleeping].", "durmiendo", None),
        ("Was she [reading] it?", "leyendo", None),
        ("He has already [opened] the door.", "abierto", None),
        ("a book [written] by a child", "escrito", None),
        ("She has [put] it on the table.", "puesto", None),
        ("Beat the [eggs] well.", "huevos", "m"),
        ("What a lovely [colour]!", "color", "m"),
        ("He [spun] it round.", "girar", None),
        # Tense and person, a gerund that is really a noun, and agreement cannot be known.
        ("He [opened] the door.", "abrir", None),
        ("He enjoys [eating] fish.", "comer", None),
        ("The [red] houses", "rojo", None),
    ],
)
def test_the_form_follows_the_sentence(fusion, text, expected, gender):
    best = fusion.substitute(text).substitutes[0]
    assert (best.form, best.gender) == (expected, gender)


@pytest.mark.parametrize(
    "pair",
    "luz:luces canción:canciones joven:jóvenes imagen:imágenes país:países autobús:autobuses "
    "crisis:crisis mes:meses ley:leyes régimen:regímenes café:cafés árbol:árboles club:club "
    "cuenta_de_banco:cuentas_de_banco director_técnico:directores_técnicos "
    "coche_cama:coche_cama".split(),
)
def test_plurals(pair):
    lemma, plural = pair.replace("_", " ").split(":")
    assert form(lemma, "n", "plural").text == plural


@pytest.mark.parametrize(
    "triple",
    "pedir:pidiendo:pedido seguir:siguiendo:seguido morir:muriendo:muerto reír:riendo:reído "
    "decir:diciendo:dicho construir:construyendo:construido caer:cayendo:caído ir:yendo:ido "
    "teñir:tiñendo:teñido sumergir:sumergiendo:sumergido devolver:devolviendo:devuelto "
    "mover:moviendo:movido sentarse:sentarse:sentado dejar_de:dejando_de:dejado_de".split(),
)
def test_verbs(triple):
    lemma, *forms = triple.replace("_", " ").split(":")
    assert [form(lemma, "v", each).text for each in ("gerund", "participle")] == forms


def test_genders_that_endings_do_not_give():
    found = [
        form(noun, "n", None).gender for noun in ("mano", "día", "problema", "agua", "artista")
    ]
    assert found == ["f", "m", "m", "f", None]


@pytest.mark.parametrize(
    ("to", "expected"),
    {
        "de": "Hunde m, Häuser n, Frauen f",
        "nl": "honden c, huizen n, vrouwen c",
        "fr": "chiens m, maisons f, femmes f",
        "it": "cani m, case f, donne f",
        "pt-PT": "cães m, casas f, mulheres f",
    }.items(),
)
def test_nouns_have_their_gender_and_plural_in_every_language(fusion, to, expected):
    texts = "Two [dogs] barked.", "They built ten [houses].", "Three [women] came."
    firsts = [fusion.substitute(text, to=to).substitutes[0] for text in texts]
    assert ", ".join(f"{each.form} {each.gender}" for each in firsts) == expected
