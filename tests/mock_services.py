"""Loopback stand-ins for the translation services, with their documented limits and errors.

All of them "translate" word by word from WORDS, and leave markup alone.
"""

import asyncio
import html
import json
import re
import time
from contextlib import asynccontextmanager

from aiohttp import web

KEY = "s3cret-k3y"
WORDS = {
    "the": "el",
    "a": "un",
    "dog": "perro",
    "coach": "autocar",
    "barks": "ladra",
    "bug": "defecto",
}
CHAT_REFUSALS = {
    "openai": {
        "max_tokens": "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.",
        "temperature": "Unsupported value: 'temperature' does not support 0 with this model.",
    },
    "gemini": {"seed": 'Invalid JSON payload received. Unknown name "seed": Cannot find field.'},
}
BACK = {spanish: english for english, spanish in WORDS.items()} | {"defecto": "flaw"}


def translated(text, to="es"):
    words = BACK if to.lower().startswith("en") else WORDS
    pattern = r"</?b>|&\w+;|[A-Za-z]+"
    return re.sub(pattern, lambda word: words.get(word[0].lower(), word[0]), text)


def refusal(status, body):
    return web.json_response(body, status=status)


class Services:
    def __init__(self):
        self.url = ""
        self.requests = []
        self.texts = []
        self.latency = 0
        self.busiest = self._busy = 0
        self.interfere = lambda request: None  # may return a response in place of the real one
        self.libre_key = None
        self.libre_batch_limit = 1000
        self.chat_wrapping = "{}"
        self.chat_maker = None
        self.targets = []  # the language that each request asked for
        self.azure_window = None  # the free tier's sliding minute, in seconds of a test
        self._azure_spent = []

    @web.middleware
    async def watch(self, request, handler):
        self.requests.append(request)
        self._busy += 1
        self.busiest = max(self.busiest, self._busy)
        try:
            await request.read()
            await asyncio.sleep(self.latency)
            instead = self.interfere(request)
            instead = await instead if asyncio.iscoroutine(instead) else instead
            return await handler(request) if instead is None else instead
        finally:
            self._busy -= 1

    def translate(self, texts, to):
        self.texts += texts
        self.targets.append(to)
        return [translated(text, to) for text in texts]

    async def libre_or_azure(self, request):
        if "api-version" in request.query:
            return await self.azure(request)
        body = await request.json()
        if self.libre_key and body.get("api_key") != self.libre_key:
            return refusal(403 if "api_key" in body else 400, {"error": "Clave de API no válida"})
        if not all(body["q"]) or len(body["q"]) > self.libre_batch_limit:
            return refusal(400, {"error": "Solicitud no válida"})
        return web.json_response({"translatedText": self.translate(body["q"], body["target"])})

    async def deepl(self, request):
        if request.headers.get("Authorization") != f"DeepL-Auth-Key {KEY}":
            return refusal(403, {"message": f"Wrong key: {request.headers.get('Authorization')}"})
        if len(await request.read()) > 128 * 1024:
            return refusal(413, {"message": "Request Entity Too Large"})
        body = await request.json()
        is_xml = not any(re.search(r"&(?!\w+;)|<(?!/?b>)", text) for text in body["text"])
        if len(body["text"]) > 50 or body["tag_handling"] != "xml" or not is_xml:
            return refusal(400, {"message": "Bad request"})
        if body["tag_handling_version"] != "v2":
            return refusal(400, {"message": "Value for 'tag_handling_version' not supported."})
        if body["target_lang"] not in "EN-US ES ES-419 FR IT DE NL PT-PT PT-BR".split():
            return refusal(400, {"message": "Value for 'target_lang' not supported."})
        texts = self.translate(body["text"], body["target_lang"])
        return web.json_response({"translations": [{"text": text} for text in texts]})

    async def google(self, request):
        if request.headers.get("X-Goog-Api-Key") != KEY:
            return refusal(400, {"error": {"errors": [{"reason": "keyInvalid"}]}})
        body = await request.json()
        if len(body["q"]) > 128 or len(await request.read()) > 100_000:
            return refusal(400, {"error": {"message": "Too many text segments"}})
        texts = self.translate(body["q"], body["target"])
        if body.get("format", "html") == "html":
            texts = [text.replace('"', html.escape('"')).replace("'", "&#39;") for text in texts]
        return web.json_response({"data": {"translations": [{"translatedText": t} for t in texts]}})

    async def azure(self, request):
        if request.headers.get("Ocp-Apim-Subscription-Key") != KEY:
            return refusal(401, {"error": {"code": 401000, "message": "Not authorised"}})
        texts = [item["Text"] for item in await request.json()]
        is_lookup = "lookup" in request.path
        most, longest = (
            (10, max(map(len, texts)) / 100) if is_lookup else (1000, len("".join(texts)) / 50_000)
        )
        if request.query["api-version"] != "3.0" or len(texts) > most or longest > 1:
            return refusal(400, {"error": {"code": 400072, "message": "Too many elements"}})
        if request.query["to"] not in "en es fr it de nl pt pt-pt".split():
            return refusal(400, {"error": {"code": 400036, "message": "The target is not valid"}})
        if self.azure_window:
            now, size = time.monotonic(), len("".join(texts))
            if (
                size + sum(n for at, n in self._azure_spent if at > now - self.azure_window)
                > 33_300
            ):
                return refusal(429, {"error": {"code": 429001, "message": "Request limits"}})
            self._azure_spent.append((now, size))
        outputs = self.translate(texts, request.query["to"])
        if is_lookup:
            return web.json_response([{"translations": _meanings(word)} for word in outputs])
        return web.json_response(
            [
                {"translations": [{"text": output, "alignment": {"proj": _links(text, output)}}]}
                for text, output in zip(texts, outputs, strict=True)
            ]
        )

    async def chat(self, request):
        body = await request.json()
        if body["model"] != "tiny":
            return refusal(404, {"error": {"message": "model not found"}})
        instruction, text = (message["content"] for message in body["messages"])
        for setting, complaint in CHAT_REFUSALS.get(self.chat_maker, {}).items():
            if setting in body:
                return refusal(400, {"error": {"message": complaint}})
        if "filtered" in text:
            return refusal(400, {"error": {"code": "content_filter", "param": "prompt"}})
        if "JSON array" in instruction:
            content = json.dumps(["bicho raro", translated(json.loads(text)["word"]), "<b>"])
        else:
            (content,) = self.translate([text], "en" if "into English" in instruction else "es")
        message = {"content": self.chat_wrapping.format(content)}
        if self.chat_maker == "mistral":
            thinking = {"type": "thinking", "thinking": [{"type": "text", "text": "Hm."}]}
            message["content"] = [thinking, {"type": "text", "text": content}]
        return web.json_response({"choices": [{"message": message, "finish_reason": "stop"}]})


def _meanings(word):
    return [
        {"displayTarget": word, "posTag": "NOUN", "confidence": 0.7},
        {"displayTarget": f"{word}ar", "posTag": "VERB", "confidence": 0.3},
    ]


def _links(text, output):
    """Word for word, in UTF-16 units, with inclusive ends."""

    def spans(whole):
        for word in re.finditer(r"\w+", whole):
            start = len(whole[: word.start()].encode("utf-16-le")) // 2
            yield f"{start}:{start + len(word[0]) - 1}"

    return " ".join(map("-".join, zip(spans(text), spans(output), strict=True)))


@asynccontextmanager
async def serving():
    services = Services()
    app = web.Application(middlewares=[services.watch])
    app.router.add_post("/translate", services.libre_or_azure)
    app.router.add_post("/dictionary/lookup", services.azure)
    app.router.add_post("/v2/translate", services.deepl)
    app.router.add_post("/language/translate/v2", services.google)
    app.router.add_post("/v1/chat/completions", services.chat)
    runner = web.AppRunner(app, shutdown_timeout=0.1, handler_cancellation=True)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    services.url = f"http://127.0.0.1:{runner.addresses[0][1]}"
    try:
        yield services
    finally:
        await runner.cleanup()
