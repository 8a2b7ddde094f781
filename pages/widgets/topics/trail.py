"""The ways between an analysis and the looks inside it."""

from engine.analysis.analysis import Topic
from engine.analysis.workspace import plan_of
from engine.base.messages import _
from pages.widgets import address
from pages.widgets.look_inside import visited
from pages.widgets.opened import Opened
from pages.widgets.text import show_html
from pages.widgets.topics.parts import aside, heading, listed, trail


def way_up(opened: Opened) -> None:
    """The parent's address is a secret: only its owner, or someone who came from it, gets it."""
    space, record = opened.space, opened.record
    for parent in space.store.register.find(id=record.parent):
        if space.owns(parent) or parent.token in visited():
            text = _("← Back up to {title}", title=parent.title)
            where = parent.address if space.owns(parent) else parent.token
            up = address.link(text, "topics", analysis=where, topic=plan_of(record).inside)
            trail(up)


def earlier_looks(opened: Opened, topic: Topic | None = None) -> None:
    """The visitor's own, inside one topic or anywhere. Anyone else's addresses are secrets too."""
    space, record = opened.space, opened.record
    looks = [
        look
        for look in space.store.register.find(parent=record.id, owner=space.visitor)
        if topic is None or (plan_of(look).inside or 0) - 1 in topic.members
    ]
    if looks:
        visited().add(record.token)
        links = [
            address.link(look.title, "topics", analysis=look.token) + aside(look.summary)
            for look in looks
        ]
        show_html(heading(_("Earlier looks inside")) + listed(links))
