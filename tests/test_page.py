"""The reading page and the evaluation report, in headless Chromium."""

import csv
import json
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from daemons import require, serving

SAMPLE = Path(__file__).parent.parent / "examples" / "sample"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=require("chromium"), args=QUIET)


@pytest.fixture(scope="module")
def url():
    with serving() as (_, url):
        yield url


@pytest.fixture
def page(browser, url):
    with browser.new_page() as page:
        faults = []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda r: r.url.startswith((url, "blob:")) or faults.append(r.url))
        page.goto(url)
        expect(page.get_by_label("fusion")).to_be_checked()
        yield page
        assert faults == []


def paste(page, text):
    page.get_by_text("Paste a text").click()
    page.get_by_label("Paste an English text").fill(text)
    page.get_by_text("Read it").click()


def word(page, text):
    return page.locator(".word", has_text=text).first


def test_a_click_shows_forms_senses_and_evidence_in_any_language(page):
    paste(page, "🙂🙂 The coaches told the team to rest.")
    word(page, "coaches").click()
    first = page.locator("ol li").first
    expect(first).to_contain_text("entrenadores entrenador, m.")
    first.get_by_text("as in sports trainer").click()
    expect(first.get_by_text("rankers.lexicon.meaning")).to_be_visible()
    page.get_by_label("Into").select_option("German")
    expect(first).to_contain_text("Trainer")
    page.get_by_label("swat-e").check()
    expect(page.locator(".column h3")).to_have_text(["fusion", "swat-e"])


def test_a_phrase_by_mouse_and_by_keyboard(page):
    paste(page, "They sell ice cream here.")
    for key in "ArrowRight", "ArrowRight", "Shift+ArrowRight", "Enter":
        page.keyboard.press(key)
    expect(page.locator(".form").first).to_have_text("helado")
    word(page, "sell").click()
    expect(page.locator(".form").first).to_have_text("vender")
    word(page, "ice").hover(position={"x": 2, "y": 8})
    page.mouse.down()
    box = word(page, "cream").bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + 8, steps=5)
    page.mouse.up()
    expect(page.locator("#heading")).to_contain_text("ice cream")


def test_every_word_can_be_glossed(page):
    paste(page, "🙂 The dogs are sleeping.")
    page.get_by_label("Gloss every word").check()
    expect(word(page, "sleeping")).to_have_attribute("data-gloss", "durmiendo")
    expect(page.locator("[data-gloss]")).to_have_count(2)


def test_markup_stays_text_on_the_page_and_in_the_cards(page):
    text = '=1+1 <img src=x onerror="throw 1"> and the <b>dog</b>, "Rex"'
    paste(page, text)
    expect(page.locator("#text")).to_have_text(text)
    word(page, "dog").click()
    page.get_by_label("Flash card for perro", exact=True).press("Enter")
    with page.expect_download() as download:
        page.get_by_text("Export as CSV").click()
    rows = list(csv.reader(Path(download.value.path()).read_text("utf-8-sig").splitlines()))
    assert rows[1:] == [["dog", "perro", "m", "es", "'" + text]]
    assert page.locator("img, #text b").count() == 0


def test_it_fits_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 640})
    page.get_by_label("swat-e").check()
    word(page, "coach").click()
    expect(page.locator(".form").first).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_it_asks_for_the_token(browser):
    with serving(SWATKIT_TOKEN="a-token-of-some-length") as (_, url), browser.new_page() as page:
        page.goto(url)
        page.get_by_label("needs its token").fill("a-token-of-some-length")
        page.keyboard.press("Enter")
        expect(page.get_by_label("fusion")).to_be_checked()


def test_the_report_stands_alone(browser, tmp_path):
    Path("data.xml").write_text(
        Path(f"{SAMPLE}.xml").read_text().replace("in the post", "&lt;img src=x>")
    )
    command = [sys.executable, "-m", "swatkit", "evaluate", "data.xml", f"{SAMPLE}.gold", "--json"]
    printed = subprocess.check_output([*command, "--system=fusion,dictcorp", "--html=report.html"])
    recall = json.loads(printed)["systems"]["fusion"]["best"]["recall"]
    with browser.new_page() as page:
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        page.goto((tmp_path / "report.html").as_uri())
        expect(page.locator("svg").first).to_contain_text(f"fusion{recall:.2f}")
        for text in "UBA-T", "adjective", "Paired bootstrap", "ganar 4; conquistar 1":
            expect(page.locator("body")).to_contain_text(text)
        assert len(requests) == 1
