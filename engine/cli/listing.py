"""`topicscope list`: the machine owner's analyses and their links."""

import argparse
from datetime import datetime

from engine.analysis.storage.register import MACHINE_OWNER, Register
from engine.base.files import store_folder
from engine.cli.dashboard import last_address
from engine.cli.terminal import say


def run(_arguments: argparse.Namespace) -> None:
    records = Register(store_folder()).find(owner=MACHINE_OWNER)
    for record in records:
        created = datetime.fromtimestamp(record.created)
        say(f"{created:%Y-%m-%d %H:%M}  {record.title}  ({record.summary})")
        say(f"    {last_address()}/{'topics' if record.result else 'data'}?analysis={record.token}")
    if not records:
        say("No analyses yet. Make one with `topicscope fit`, or in the dashboard.")
