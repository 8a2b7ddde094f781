"""One of a crowd: does things at random, with pauses, and watches all that the server sends."""

import asyncio
import re
import string
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

from playwright.async_api import Error as BrowserError
from playwright.async_api import Locator
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from benchmarks.stress.person import PATIENCE_SECONDS, FaultError, Person

SAMPLE = "sample-sotu"  # one fit that all share, each with edits of their own
THINKING_SECONDS = (3, 12)
MOST_VISITORS = len(string.ascii_lowercase) ** 2
_MARKER = re.compile(rb"zqmark[a-z]{2}z")


def marker_of(number: int) -> str:
    first, second = (string.ascii_lowercase[digit] for digit in divmod(number, 26))
    return f"zqmark{first}{second}z"


def ends_a_run(frame: bytes) -> bool:
    """Whether this is the last message of a page, or of a fragment of one."""
    sent = ForwardMsg.FromString(frame)
    ends = (sent.FINISHED_SUCCESSFULLY, sent.FINISHED_FRAGMENT_RUN_SUCCESSFULLY)
    return sent.HasField("script_finished") and sent.script_finished in ends


@dataclass
class Visitor:
    person: Person
    on_click: Callable[[float], None]
    analyses: list[str] = field(default_factory=list)
    done: Counter[str] = field(default_factory=Counter)
    pages: set[str] = field(default_factory=set)
    markers: set[str] = field(default_factory=set)  # all that have reached this browser
    faults: list[str] = field(default_factory=list)
    answered: asyncio.Event = field(default_factory=asyncio.Event)

    async def stay(self, arriving_after: float) -> None:
        page, chance = self.person.page, self.person.chance
        page.on("websocket", lambda socket: socket.on("framereceived", self._read))
        page.on("pageerror", lambda error: self.faults.append(f"JavaScript: {error.message}"))
        habits = {
            self.explore: 12, self.refresh: 2, self.rename: 2, self.use_sample: 1,
            self.analyse: 1, self.start_and_stop: 1,
        }  # fmt: skip
        await asyncio.sleep(arriving_after)
        while True:
            (habit,) = chance.choices(list(habits), list(habits.values()))
            if not self.analyses:
                habit = chance.choice([self.analyse, self.analyse, self.start_and_stop])
            try:
                await habit()
                self.done[habit.__name__] += 1
            except (FaultError, BrowserError, TimeoutError) as error:
                cause = " ".join(repr(error).split())[:300]
                self.faults.append(f"{habit.__name__} at {page.url}: {cause}")
            await self._think()

    def _read(self, frame: bytes | str) -> None:
        """What is sent, not what is drawn: tables are on a canvas, and much is out of sight."""
        sent = frame.encode() if isinstance(frame, str) else frame
        self.markers.update(found.decode() for found in _MARKER.findall(sent))
        if ends_a_run(sent):
            self.answered.set()

    async def _think(self) -> None:
        await asyncio.sleep(self.person.chance.uniform(*THINKING_SECONDS))

    async def _click(self, target: Locator) -> None:
        """The answer is seen on the wire: a busy browser may never show that a script ran."""
        await target.hover()
        self.answered.clear()
        began = time.perf_counter()
        await target.click()
        await asyncio.wait_for(self.answered.wait(), PATIENCE_SECONDS)
        await self.person.settle()
        self.on_click(time.perf_counter() - began)

    async def _upload_and_choose(self, model: str) -> None:
        page = self.person.page
        await self.person.upload()
        await self._think()
        await self._click(page.get_by_test_id("stSidebarNav").get_by_role("link", name="Train"))
        await page.get_by_test_id("stRadio").get_by_text(model, exact=True).click()
        await self.person.settle()

    async def analyse(self) -> None:
        await self._upload_and_choose(self.person.chance.choice(["LDA", "PLSA", "MedLDA"]))
        await self.person.train()
        self.analyses.append(self.person.token)

    async def start_and_stop(self) -> None:
        """A fit that would take minutes: watch it, refresh, watch some more, and stop it."""
        person, page = self.person, self.person.page
        await self._upload_and_choose("LDA")
        await page.get_by_text("Expert settings").click()
        await page.get_by_role("spinbutton", name="The number of iterations").fill("100000")
        await page.keyboard.press("Enter")
        await person.settle()
        await person.button("Find topics").click()
        await person.see(person.button("Stop and keep"))
        await self._think()
        await page.reload()
        await self._think()
        await person.button("Stop and keep").click()
        await person.see_topics()
        self.analyses.append(person.token)

    async def explore(self) -> None:
        """Some page, and then some section of it."""
        person, page = self.person, self.person.page
        links = page.get_by_test_id("stSidebarNav").get_by_role("link")
        if "/present" in page.url or not await links.count():  # the stage covers the menu
            await person.open("topics", self.analyses[-1])
        link = person.chance.choice(await links.all())
        name = (await link.inner_text()).split()[-1]
        await self._click(link)
        self.pages.add(name)
        await self._think()
        await person.check()  # a job that the page began may have failed since
        others = page.locator(".st-key-address-view").get_by_role("radio", checked=False)
        if await others.count():
            await self._click(person.chance.choice(await others.all()))

    async def refresh(self) -> None:
        await self.person.page.reload()
        await self.person.settle()

    async def rename(self, analysis: str | None = None) -> None:
        person = self.person
        await person.start_renaming(analysis or person.chance.choice(self.analyses), 1)
        await person.rename(f"{person.marker} {person.chance.getrandbits(30)}")
        await person.page.keyboard.press("Escape")

    async def use_sample(self) -> None:
        await self.rename(SAMPLE)
