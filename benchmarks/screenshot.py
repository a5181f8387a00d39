"""Take the README's picture of the reading page."""

import shutil
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from benchmarks.serving import server

PICTURE = Path(__file__).parent.parent / "docs" / "page.png"


def main() -> None:
    with server() as (_, url), sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1240, "height": 700})
        page.goto(url)
        page.get_by_label("dict", exact=True).check()
        words = page.locator(".word")
        for word in words.filter(has_text="players"), words.filter(has_text="coach").last:
            word.click()
            expect(page.locator("#heading")).to_contain_text(word.inner_text())
            page.locator(".add").first.click()
        page.locator("summary").first.click()
        page.screenshot(path=PICTURE)


if __name__ == "__main__":
    main()
