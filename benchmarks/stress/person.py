"""Someone at the dashboard. Asynchronous, so that many can act at once, or one be cut short."""

import csv
import io
import random
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from urllib.parse import parse_qs, urlparse

from playwright.async_api import Browser, Locator, Page, async_playwright

from benchmarks.browser import FILE_BOX, IDLE, QUIET, find_chromium
from engine.base.files import PROJECT

PATIENCE_SECONDS = 180
ROWS = 300
_PROBLEMS = (
    '[data-testid="stException"], [data-testid="stAlertContentError"], '
    '[data-testid="stToast"]:has([data-testid="stToastDynamicIcon"]:text-is("error"))'
)

# With no graphics card, twenty browsers' spinners would take both cores from the server.
_STILL = """document.addEventListener("DOMContentLoaded", () => {
  const style = document.head.appendChild(document.createElement("style"));
  style.textContent = "*, ::before, ::after { animation-duration: 0s !important; "
    + "animation-iteration-count: 1 !important; transition: none !important; }";
});"""


class FaultError(Exception):
    """The product did something wrong."""


class ShownError(FaultError):
    """A page shows an error."""


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise FaultError(otherwise)


def marked_file(marker: str, chance: random.Random) -> bytes:
    """Rows of the small sample that no other file has, so that no fit is found ready made."""
    with (PROJECT / "sample_data" / "try_an_upload.csv").open(encoding="utf-8-sig") as sample:
        rows = chance.sample(list(csv.DictReader(sample)), ROWS)
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(["title", "text", "category", "year"])
    for number, row in enumerate(rows):
        text = f"{marker} {row['text']}" if number % 4 == 0 else row["text"]
        writer.writerow([f"{row['title']} {marker}", text, row["category"], 2000 + number % 20])
    return out.getvalue().encode()


@asynccontextmanager
async def chromium() -> AsyncIterator[Browser]:
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(
            executable_path=find_chromium(), args=[*QUIET, "--disable-gpu"]
        )
        try:
            yield browser
        finally:
            await browser.close()


async def new_page(browser: Browser, address: str) -> Page:
    """With cookies of its own."""
    context = await browser.new_context(
        base_url=address, viewport={"width": 1366, "height": 768}, locale="en-US"
    )
    await context.add_init_script(_STILL)
    context.set_default_timeout(PATIENCE_SECONDS * 1000)
    return await context.new_page()


@dataclass
class Person:
    page: Page
    marker: str  # a word that is in all their files, and in no one else's
    chance: random.Random

    @property
    def token(self) -> str:
        return parse_qs(urlparse(self.page.url).query)["analysis"][0]

    def button(self, name: str) -> Locator:
        return self.page.get_by_role("button", name=re.compile(name)).first

    async def check(self) -> None:
        if shown := await self.page.locator(_PROBLEMS).all_inner_texts():
            raise ShownError(f"{urlparse(self.page.url).path} shows: {' '.join(shown[0].split())}")

    async def see(self, wanted: Locator) -> None:
        """Wait for it, unless an error comes instead."""
        await wanted.or_(self.page.locator(_PROBLEMS)).first.wait_for()
        await self.check()

    async def settle(self) -> None:
        await self.page.wait_for_timeout(150)
        await self.page.wait_for_function(IDLE, polling=100)
        await self.check()

    async def open(self, name: str, token: str, more: str = "") -> None:
        await self.page.goto(f"/{name}?analysis={token}{more}")
        await self.settle()

    async def upload(self) -> str:
        await self.page.goto("/")
        content = marked_file(self.marker, self.chance)
        await self.page.locator(FILE_BOX).first.set_input_files(
            {"name": f"{self.marker}.csv", "mimeType": "text/csv", "buffer": content}
        )
        await self.see(self.button("Find topics"))
        return self.token

    async def train(self) -> None:
        await self.button("Find topics|Train again").click()
        await self.see_topics()

    async def see_topics(self) -> None:
        await self.see(self.page.locator(".topic-card"))

    async def start_renaming(self, token: str, topic: int) -> None:
        await self.open("topics", token, f"&topic={topic}")
        await self.button("Rename").click()

    async def rename(self, name: str) -> None:
        """Returns once the page's heading confirms it."""
        await self.page.get_by_role("textbox", name="Name").fill(name)
        await self.page.keyboard.press("Enter")
        await self.see(self.page.get_by_role("heading", level=1, name=name))
        await self.settle()
