"""One more entry in `KINDS` is all that a further model needs."""

import io
from dataclasses import replace

import pytest

from engine.analysis.checks import comparison, traces
from engine.analysis.storage import topics_file
from engine.analysis.storage.store import Store
from engine.analysis.workspace import Workspace
from engine.base.errors import TopicscopeError
from engine.cli.arguments import parser
from engine.fitting.jobs import Jobs
from engine.fitting.kinds import KINDS
from engine.fitting.plsa import train_plsa
from engine.fitting.settings import Settings
from engine.sharing.methods import references
from tests.analysis.making import finished, saved, trained
from tests.analysis.views import look_at_everything


def train_fourth(corpus, settings, *others):
    return replace(train_plsa(corpus, replace(settings, tempered=False), *others), kind="fourth")


def test_a_fourth_model_is_trained_shown_compared_and_saved(tmp_path, monkeypatch):
    own = {"name": "Fourth", "trainer": f"{__name__}:train_fourth", "references": ("A paper.",)}
    monkeypatch.setitem(KINDS, "fourth", replace(KINDS["plsa"], **own))
    space = Workspace(Store(tmp_path), Jobs(), "visitor")
    record = trained(space, model="fourth")
    analysis = topics_file.read(io.BytesIO(saved(space, record)))[0].analysis

    assert record.summary == "Fourth · 8 topics"
    look_at_everything(analysis)
    assert "A paper." in references(analysis)
    assert "iterations" in traces.traces_verdict(analysis).answer
    assert finished(lambda: traces.validation_of(space, record)).held_out_perplexity[-1] > 1
    found = finished(lambda: comparison.comparison_of(space, record))
    assert found.of("fourth").perplexity > 1
    assert comparison.comparison_verdict(analysis, found).answer
    assert parser().parse_args(["fit", "a", "--out", "b", "--model", "Fourth"]).model == "fourth"


def test_an_unknown_model_is_refused_by_name():
    with pytest.raises(TopicscopeError, match=r"“nmf”\. Choose one of lda, plsa, medlda"):
        Settings(model="nmf")
