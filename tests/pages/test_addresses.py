"""Whatever the query string says, each page shows a valid view. No browser is needed."""

import io
import random
from dataclasses import replace

import pytest
from streamlit.testing.v1 import AppTest

from app import PAGES
from engine.analysis.storage.register import MACHINE_OWNER
from engine.analysis.storage.store import Store
from engine.analysis.workspace import Workspace
from engine.base.files import store_folder
from engine.fitting.jobs import Jobs
from pages.widgets import address
from tests.analysis.kept.make import FOLDER
from tests.fuzzing import EFFORT

ODD = [
    "", " ", "0", "-1", "1", "3", "4", "999", "9" * 30, "9" * 5000, "0.5", "nan", "inf", "1e308",
    "True", "²", "٣", "1,2,2,999", "0_0_1_0_1_1", "0_0_0_0_0_0", "2005-01-01", "0001-01-01",
    "9999-12-31", "sea", "river*", '"', "(", "\\", "*", "\0", "{a}", "<b>", "自然", "x " * 4000,
]  # fmt: skip


@pytest.fixture(scope="module")
def space():
    return Workspace(Store(store_folder()), Jobs(), MACHINE_OWNER)


@pytest.fixture(scope="module")
def tokens(space):
    files = sorted(FOLDER.glob("*.topics"))
    return [space.receive([(file.name, io.BytesIO(file.read_bytes()))]).token for file in files]


@pytest.fixture
def asked(monkeypatch):
    """The names that the page looks up in the address, with some values that it would accept."""
    found, read = {}, address.read

    def watched(name, default, among=None):
        found[name] = [str(v) for _n, v in zip(range(30), among or (), strict=False)]
        return read(name, default, among)

    monkeypatch.setattr(address, "read", watched)
    return found


def shown(space, page, query):
    test = AppTest.from_string("import app; app.main()", default_timeout=120)
    test.session_state["tab-owner"] = space.store.register.secret
    test.query_params.update(query)
    return test.switch_page(address.page_file(page)).run()


@pytest.mark.parametrize("page", [name for pages in PAGES.values() for name, *_rest in pages])
def test_any_address_gives_a_page(space, tokens, asked, page):
    chance, query = random.Random(page), {}
    for _visit in range(6 * EFFORT):
        asked.clear()
        test = shown(space, page, query | {"analysis": chance.choice(tokens)})
        assert not test.exception, ascii(query)[:500]
        assert test.main.children
        if not asked:
            break
        query = {name: query[name] for name in asked if name in query and chance.random() < 0.8}
        for name in chance.choices(sorted(asked), k=3):
            query[name] = chance.choice(
                asked[name] if asked[name] and chance.random() < 0.7 else ODD
            )


@pytest.mark.parametrize("wanted", ["0" * 32, "' OR 1=1 --", "\0", "sample-"])
def test_an_unknown_analysis_is_said_to_be_so(space, wanted):
    test = shown(space, "topics", {"analysis": wanted})
    assert not test.exception
    assert "leads to no analysis" in test.error[0].value


def test_a_fit_that_ends_as_train_opens_leads_to_its_topics(space, tokens, monkeypatch):
    """The page has read the record of a running fit, but by now the job is gone."""
    stale = replace(space.open(tokens[0]), result=None, training=True)
    monkeypatch.setattr("pages.widgets.opened.open_record", lambda: (space, stale))
    went = []
    monkeypatch.setattr(address, "go", went.append)
    test = shown(space, "train", {"analysis": tokens[0]})
    assert went == ["topics"]
    assert not test.warning
