"""The report: one HTML file with everything inside, which can make no request."""

import base64
import hashlib
from dataclasses import dataclass
from datetime import date
from typing import Any

from markupsafe import Markup

from engine.analysis.analysis import Analysis, Topic
from engine.analysis.checks import margins, priors
from engine.analysis.checks.traces import traces_verdict
from engine.analysis.topics.overview import overview_sentence, sorted_topics, topic_sentence
from engine.analysis.topics.themes import mentions
from engine.analysis.topics.word_use import word_bars
from engine.base.messages import _, current_language
from engine.charts.margins import margin_distribution
from engine.charts.priors import topics_per_document
from engine.sharing.material import Look, Material, Quote
from engine.sharing.methods import methods_paragraph, references
from engine.sharing.rendering import asset, plotly_script, render
from engine.sharing.steps import (
    Step,
    chart,
    corpus_facts,
    fit_along_the_way,
    story_steps,
    topics_over_time,
)
from engine.statistics.relevance import DEFAULT_WEIGHT

WEIGHTS = [tenths / 10 for tenths in range(11)]  # where the relevance slider stops
WORDS, QUOTES = 12, 3
SAID_ELSEWHERE = ("corpus", "forming", "ranking", "topic", "themes", "try")


@dataclass(frozen=True)
class Line:
    """Of the ranked table."""

    topic: Topic
    total: int  # the documents that it is counted among
    quotes: list[Quote]
    note: str
    below: list[Line]


def html_report(material: Material) -> bytes:
    analysis, language = material.analysis, current_language()
    scripts = [plotly_script(), asset("charts.js") + asset("report.js")]
    page = render(
        "report.html",
        language="zh-Hans" if language == "zh" else language,
        title=analysis.title,
        today=date.today().isoformat(),
        answer=overview_sentence(analysis),
        facts=corpus_facts(material),
        lines=_lines(material, analysis, material.looks),
        themes=_themes(material),
        selections=[
            (look.analysis.title, _lines(material, look.analysis, look.looks))
            for look in material.looks
            if look.topic is None and not material.withheld.columns  # its title may name values
        ],
        panels=[_panel(material, topic) for topic in sorted_topics(analysis)],
        weight=DEFAULT_WEIGHT,
        steps=[s for s in story_steps(material) if s.key.split("-")[0] not in SAID_ELSEWHERE],
        noted=[topic for topic in analysis.visible_topics if material.note(topic)],
        appendix=[_priors(analysis), _traces(material), *_margins(material)],
        methods=methods_paragraph(material),
        references=references(analysis),
        policy=_policy(scripts),
        styles=Markup(asset("report.css")),
        scripts=map(Markup, scripts),
    )
    return page.encode(errors="replace")


def _policy(scripts: list[str]) -> str:
    """Only these very scripts may run. Images are those of a chart that is being saved."""
    digests = (base64.b64encode(hashlib.sha256(one.encode()).digest()).decode() for one in scripts)
    allowed = " ".join(f"'sha256-{digest}'" for digest in digests)
    return (
        f"default-src 'none'; script-src {allowed}; style-src 'unsafe-inline'; "
        "img-src data: blob:; base-uri 'none'; form-action 'none'"
    )


def _lines(material: Material, analysis: Analysis, looks: tuple[Look, ...]) -> list[Line]:
    """Under each topic, the subtopics of the latest look inside it."""
    latest = {look.topic: look for look in looks}
    total = int(analysis.dataset.modelled.sum())
    return [
        Line(
            topic,
            total,
            material.quotes(topic, 1, analysis),
            material.note(topic),
            _lines(material, look.analysis, look.looks)
            if (look := latest.get(topic.number))
            else [],
        )
        for topic in sorted_topics(analysis)
    ]


def _themes(material: Material) -> list[dict[str, Any]]:
    analysis = material.analysis
    counted = [(theme, mentions(analysis, theme)) for theme in analysis.edits.themes.values()]
    return [
        {"theme": theme, "found": found, "quotes": material.quotes(theme, 1)}
        for theme, found in sorted(counted, key=lambda pair: -pair[1].rows)
    ]


def _panel(material: Material, topic: Topic) -> dict[str, Any]:
    by_weight = [word_bars(material.analysis, topic, weight, WORDS) for weight in WEIGHTS]
    places = {bar.word: bar for bars in by_weight for bar in bars}
    words = list(places)
    return {
        "topic": topic,
        "answer": topic_sentence(material.analysis, topic),
        "note": material.note(topic),
        "quotes": material.quotes(topic, QUOTES),
        "bars": by_weight[WEIGHTS.index(DEFAULT_WEIGHT)],
        "relevance": {
            "words": [(bar.word, round(bar.in_topic), bar.in_corpus) for bar in places.values()],
            "ranks": [[words.index(bar.word) for bar in bars] for bars in by_weight],
        },
        "chart": topics_over_time(material, [topic], 310),
    }


def _priors(analysis: Analysis) -> Step:
    mixtures = priors.topics_per_document(analysis)
    how_to_read = _(
        "A document draws on {found:.1f} topics on average.", found=mixtures.mean(mixtures.found)
    )
    figure = topics_per_document(mixtures.found, mixtures.expected)
    answer = priors.priors_verdict(analysis).answer
    return Step(answer, chart=chart(figure, how_to_read), title=_("Priors"))


def _traces(material: Material) -> Step:
    verdict = traces_verdict(material.analysis)
    return Step(verdict.answer, verdict.advice, fit_along_the_way(material), title=_("Traces"))


def _margins(material: Material) -> list[Step]:
    evaluation, drawn = material.evaluation, None
    if evaluation is None or not material.shows_classifier:
        return []
    if evaluation.labels.kind != "number":
        figure = margin_distribution(
            margins.margins_of_label(evaluation, None), evaluation.folds[0].classifier.margin
        )
        drawn = chart(figure, _("Documents left of the boundary were predicted wrongly."))
    scores = [
        (_(margins.METRIC_NAMES[name]), f"{one.value:.3f}", f"{one.low:.3f} – {one.high:.3f}")
        for name, one in evaluation.metrics.items()
    ]
    table = ((_("Score"), _("Held out"), _("95% interval")), *scores)
    answer = margins.how_scored(material.analysis, evaluation)
    return [Step(answer, chart=drawn, table=table, title=_("Margins"))]
