"""Each service's plugin, against its mock."""

import pytest
from aiohttp import web
from hypothesis import given
from hypothesis import strategies as st

import swatkit
from mock_services import KEY, refusal
from swatkit import Message
from swatkit_services.azure import ALLOWANCE_WAIT
from swatkit_services.tags import tagged, untagged
from toys import check_built_in, lemmas

TRANSLATORS = ["libretranslate", "deepl", "google", "azure", "chat"]
SPANS_FIRST = {"swat-s": {"rounds": [["service", "dictionary", "back-translation"]]}}


async def answers(services, name, texts, kind="translators", system="swat-s", to=None, **options):
    options = {"url": services.url} | ({"model": "tiny"} if name == "chat" else {}) | options
    async with swatkit.Engine(
        system, config={kind: {name: options}, "systems": SPANS_FIRST}, to=to
    ) as engine:
        return [result async for result in engine.stream(texts)]


@pytest.mark.parametrize("name", TRANSLATORS)
async def test_markup_reaches_the_service_as_text_and_comes_back_once(services, name):
    (result,) = await answers(services, name, ['R&D &amp; <b>x</b> "it\'s"\nthe [dog] barks'])
    (found,) = result.alignments
    assert found.passage.text == 'R&D &amp; <b>x</b> "it\'s" el perro ladra'
    assert found.passage.word == "perro"
    assert found.step == ("dictionary" if name in ("libretranslate", "chat") else "service")


@pytest.mark.parametrize("name", TRANSLATORS)
async def test_long_runs_stay_within_the_services_limits(services, name):
    texts = [f"the [dog] barks {n} " + "& " * 150 for n in range(300)]
    assert all(result.ok for result in await answers(services, name, texts))
    assert len(services.texts) == 300
    assert len(services.requests) <= (300 if name == "chat" else 40)


@pytest.mark.parametrize("name", ["libretranslate", "chat"])
async def test_step_2_translates_back_through_the_service(services, name):
    config = {
        "translators": {name: {"url": services.url} | ({"model": "tiny"} if name == "chat" else {})}
    }
    config["dictionaries"] = {"lexicon": {"least_share": 1}}
    async with swatkit.Engine("swat-s", config=config) as engine:
        result = await engine.substitute("the [fault] a bug", pos="n")
    assert result.alignments[0].step == "back-translation"
    assert "defecto" in services.texts


async def test_azure_aligns_past_an_emoji(services):
    (result,) = await answers(services, "azure", ["🙂🙂🙂🙂 a [dog] barks"])
    assert (result.alignments[0].step, result.alignments[0].passage.word) == ("service", "perro")


async def test_azures_dictionary(services):
    texts = [{"text": f"[dog{n}]", "pos": "n"} for n in range(25)] + [f"[{'x' * 101}]"]
    texts.append({"text": "[coach]", "pos": "v"})
    results = await answers(services, "azure", texts, "dictionaries", "dict")
    assert all(result.ok for result in results)
    assert [lemmas(result)[:1] for result in results[-3:]] == [["perro24"], [], ["autocarar"]]


@pytest.mark.parametrize("wrapping", ["<think>[no]</think>\n{}", "```json\n{}\n```", "Sure: {}."])
async def test_chat_proposes_substitutes(services, wrapping):
    services.chat_wrapping = wrapping
    (result,) = await answers(services, "chat", ["the [dog] barks"], "rankers", "fusion")
    assert result.ok, result
    assert {"bicho raro", "perro"} <= set(lemmas(result)[:3])
    assert "<b>" not in lemmas(result)
    assert "Authorization" not in services.requests[0].headers


@pytest.mark.parametrize(
    ("name", "status", "body", "cause"),
    [
        ("deepl", 456, {}, "quota is spent"),
        ("google", 403, {"error": {"message": "Daily Limit Exceeded"}}, "daily quota"),
        ("azure", 403, {"error": {"code": 403001}}, "quota is spent"),
        ("libretranslate", 403, {}, "key"),
        ("chat", 400, {}, "model"),
    ],
)
async def test_a_spent_quota_stops_the_service_at_once(services, name, status, body, cause):
    services.interfere = lambda _: refusal(status, body)
    results = await answers(services, name, [f"the [dog] {n}" for n in range(400)], concurrency=1)
    assert len(services.requests) == 1
    (error,) = {failure.error for result in results for failure in result.failures}
    assert cause in error
    assert not any(result.ok for result in results)


@pytest.mark.parametrize("name", ["deepl", "google", "azure"])
async def test_a_wrong_key_is_named_but_never_shown(services, name, monkeypatch):
    monkeypatch.setenv("MY_KEY", "wrong-k3y")
    (result,) = await answers(services, name, ["the [dog]"], key_env="MY_KEY")
    assert "key" in result.failures[0].error
    assert "wrong-k3y" not in repr(result)
    with pytest.raises(swatkit.ConfigError, match="NO_SUCH_KEY"):
        await answers(services, name, [], key_env="NO_SUCH_KEY")


@pytest.mark.parametrize(
    ("name", "status", "body"),
    [
        ("deepl", 529, {}),
        ("google", 403, {"error": {"message": "User Rate Limit Exceeded"}}),
        ("azure", 408, {}),
        ("libretranslate", 429, {}),
        ("chat", 503, {}),
    ],
)
async def test_each_services_own_retry_rule(services, name, status, body):
    busy = [web.json_response(body, status=status, headers={"Retry-After": "0.01"})]
    services.interfere = lambda _: busy.pop() if busy else None
    (result,) = await answers(services, name, ["the [dog] barks"])
    assert result.ok
    assert len(services.requests) == 2


async def test_libretranslate_tells_a_missing_key_from_an_operators_limit(services, monkeypatch):
    texts = [f"the [dog] {n}" for n in range(40)]
    services.libre_key, services.libre_batch_limit = KEY, 3
    results = await answers(services, "libretranslate", texts, concurrency=1)
    assert "needs a key" in results[-1].failures[0].error
    assert len(services.requests) == 2
    monkeypatch.setenv("LIBRETRANSLATE_API_KEY", KEY)
    assert all(result.ok for result in await answers(services, "libretranslate", texts))


@pytest.mark.parametrize(
    ("maker", "wrapping"),
    [
        ("openai", "{}"),
        ("gemini", "{}"),
        ("mistral", "{}"),
        (None, "Let me think.\n</think>\n\n{}"),
    ],
)
async def test_chat_with_each_makers_habits(services, maker, wrapping):
    services.chat_maker, services.chat_wrapping = maker, wrapping
    results = await answers(services, "chat", [f"the [dog] barks {n}" for n in range(9)])
    assert [r.alignments[0].passage.text for r in results] == [
        f"el perro ladra {n}" for n in range(9)
    ]


async def test_a_content_filter_fails_one_sentence_alone(services):
    results = await answers(
        services, "chat", ["the filtered [dog]", "the [dog] barks"], concurrency=1
    )
    assert [result.ok for result in results] == [False, True]


async def test_azures_free_tier_is_waited_for(services, monkeypatch):
    monkeypatch.setattr("swatkit_services.azure.ALLOWANCE_WAIT", ALLOWANCE_WAIT / 100)
    services.azure_window = 60 / 100
    texts = [f"the [dog] barks {n} " + "and barks " * 18 for n in range(600)]
    assert all(result.ok for result in await answers(services, "azure", texts))
    assert len(services.texts) == 600 < len(services.requests) * 100


@pytest.mark.parametrize("name", ["azure", "deepl"])
async def test_a_language_that_a_service_lacks_is_asked_for_once_and_stops_no_other(services, name):
    texts = [{"text": f"the [dog] {n}", "to": "tlh"} for n in range(99)] + ["the [dog] barks"]
    *lacking, spanish = await answers(services, name, texts, concurrency=1)
    assert all("lacks the language" in result.failures[0].error for result in lacking)
    assert (spanish.ok, len(services.requests)) == (True, 2)


@pytest.mark.parametrize(
    ("name", "to", "sent"),
    [
        ("deepl", "pt-BR", "PT-BR"),
        ("deepl", "pt", "PT-PT"),
        ("deepl", "es-MX", "ES-419"),
        ("azure", "pt-PT", "pt-pt"),
        ("google", "pt-PT", "pt-PT"),
    ],
)
async def test_a_region_reaches_the_service(services, name, to, sent):
    await answers(services, name, ["the [dog] barks"], to=to)
    assert services.targets[0] == sent


@given(st.text("<b>/&;amp# "), st.text("<b>/&;é", min_size=1), st.text("<b>/&;amp# "))
def test_tags_round_trip(before, word, after):
    message = Message(before + word + after, "en", "es", (len(before), len(before + word)))
    assert untagged(tagged(message)) == swatkit.Translation(message.text, message.span)


@pytest.mark.parametrize(
    ("kind", "name"),
    [
        *(("translators", name) for name in TRANSLATORS),
        ("dictionaries", "azure"),
        ("rankers", "chat"),
    ],
)
async def test_the_contract(services, kind, name):
    options = {"url": services.url} | ({"model": "tiny"} if name == "chat" else {})
    texts = "the dog barks", "a bug", "the dog"
    requests = [Message(text, "en", "es") for text in texts] if kind == "translators" else None
    await check_built_in(kind, name, options, requests)
