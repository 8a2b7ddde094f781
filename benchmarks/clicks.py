"""How long a click takes in Chromium on each page: from the click to the last thing drawn."""

import statistics
import tempfile
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Locator, Page

from benchmarks.browser import bare, chromium, drop, sections, serving, wait_until_ready
from benchmarks.common import argument_parser, joined_tweets, print_table
from engine.analysis.samples import SAMPLES

PAGES = (
    "topics", "documents", "trends", "margins", "priors", "traces", "compare", "intrusion",
    "learn", "data", "share",
)  # fmt: skip
LARGE = "100,000 documents"
LINKS_FOLLOWED = 4
BARE_APP = """import streamlit as st, plotly.graph_objects as go
st.title("Bare")
view = st.segmented_control("Show", range(7), default=0, key="address-view")
st.plotly_chart(go.Figure(go.Bar(y=[view + n for n in range(10)])))
"""

# Resolves when the script has run and nothing has changed for a while, with the last change's time.
_STOPWATCH = """() => {
  const app = document.querySelector('[data-testid="stApp"]');
  window.lap = new Promise((resolve) => {
    let clicked, changed;
    addEventListener("click", (event) => (clicked = event.timeStamp), {capture: true, once: true});
    const stamp = () => (changed = performance.now());
    const watcher = new MutationObserver(() => requestAnimationFrame(stamp));
    watcher.observe(document.querySelector('[data-testid="stMain"]'),
                    {subtree: true, childList: true, characterData: true});
    const timer = setInterval(() => {
      const quiet = performance.now() - Math.max(changed ?? 0, clicked ?? Infinity) > 400;
      if (!quiet || app.dataset.testScriptState !== "notRunning") return;
      clearInterval(timer);
      watcher.disconnect();
      resolve(changed > clicked ? changed - clicked : null);
    }, 20);
  });
}"""


def lap(page: Page, target: Locator) -> float | None:
    """Milliseconds; None if the click changed nothing, or began a job that shows its progress."""
    target.scroll_into_view_if_needed()
    page.evaluate(_STOPWATCH)
    target.click()
    milliseconds: float | None = page.evaluate("window.lap")
    if page.get_by_test_id("stProgress").count():
        wait_until_ready(page)
        return None
    return milliseconds


def page_laps(page: Page, name: str, analysis: str) -> list[float]:
    """Each section once, as on a first visit, then links within the page that are new to it."""
    page.goto(f"/{name}?analysis={analysis}")
    wait_until_ready(page)
    count = sections(page).count()
    laps = [lap(page, sections(page).nth(n % count)) for n in range(1, count + 1)]
    links = page.locator(f'a[data-go][href^="./{name}?"]:visible')
    for number in range(1, LINKS_FOLLOWED + 1):
        if links.count() > number:
            laps.append(lap(page, links.nth(min(3 * number, links.count() - 1))))
    return [milliseconds for milliseconds in laps if milliseconds is not None]


def large_analysis(page: Page, data: Path, folder: Path) -> str:
    joined_tweets(data, 100_000, 2).to_parquet(folder / "large.parquet")
    page.goto("/")
    drop(page, folder / "large.parquet")
    page.get_by_role("button", name="Find topics").click()
    page.wait_for_url("**/topics?*")
    return page.url.partition("analysis=")[2]


def rows(page: Page, analyses: dict[str, str], names: list[str]) -> Iterator[list[str]]:
    for analysis in analyses.values():  # let every fit and its folds finish first
        page.goto(f"/margins?analysis={analysis}")
        wait_until_ready(page)
    everything: list[list[float]] = [[] for _analysis in analyses]
    for name in names:
        by_analysis = [page_laps(page, name, analysis) for analysis in analyses.values()]
        yield [name.title(), *map(summary, by_analysis)]
        everything = [seen + more for seen, more in zip(everything, by_analysis, strict=True)]
    yield ["All clicks", *map(summary, everything)]


def summary(laps: list[float]) -> str:
    return f"{statistics.median(laps):.0f} ({max(laps):.0f})" if laps else "–"


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--pages", nargs="+", choices=PAGES, default=PAGES)
    parser.add_argument("--on", nargs="+", choices=[*SAMPLES, "large"], default=[*SAMPLES, "large"])
    parser.add_argument("--store", type=Path, help="keep the fits here between runs")
    options = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as scratch,
        serving(options.store or Path(scratch)) as address,
        chromium() as browser,
    ):
        window = browser.new_context(base_url=address, viewport={"width": 1366, "height": 768})
        window.set_default_timeout(600_000)
        page = window.new_page()
        analyses = {name: name for name in options.on if name in SAMPLES}
        if "large" in options.on:
            analyses[LARGE] = large_analysis(page, options.data, Path(scratch))
        print_table(["Median (slowest), ms", *analyses], rows(page, analyses, options.pages))
        with serving(Path(scratch) / "bare", bare(Path(scratch), BARE_APP)) as elsewhere:
            laps = page_laps(browser.new_page(base_url=elsewhere), "", "")
        print(f"\nA bare Streamlit app that redraws one chart of ten bars: {summary(laps)}")


if __name__ == "__main__":
    main()
