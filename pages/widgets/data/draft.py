"""The choices that the next training will use, as the widgets of Data change them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import streamlit as st

from engine.analysis.plan import Plan, rebased
from engine.analysis.storage.register import Record
from engine.analysis.workspace import Workspace, plan_of
from pages.widgets.tied import tied


@dataclass(frozen=True)
class Draft:
    space: Workspace
    record: Record
    plan: Plan

    @property
    def locked(self) -> bool:
        return not self.space.owns(self.record)

    def revise(self, **choices: object) -> None:
        latest = plan_of(self.space.open(self.record.token)).choices
        merged = rebased(self.plan.choices, self.plan.choosing(**choices).choices, latest)
        self.space.revise(self.record, **{name: getattr(merged, name) for name in choices})

    def revise_words(self, **changes: Any) -> None:
        self.revise(words=replace(self.plan.choices.words, **changes))

    def widget(self, name: str, value: object, save: Callable[[Any], object]) -> dict[str, Any]:
        return tied(f"data-{name}", value, save) | {"disabled": self.locked}

    def choice[T](
        self, label: str, name: str, options: dict[T, str], value: T, save: Callable[[T], object]
    ) -> None:
        """A select box of named values. None may be one of them, which Streamlit's own is not."""
        values = list(options)
        st.selectbox(
            label,
            range(len(values)),
            format_func=lambda index: options[values[index]],
            **self.widget(
                name, values.index(value) if value in values else 0, lambda i: save(values[i])
            ),
        )

    def remembered[T](self, name: object, compute: Callable[[], T]) -> T:
        return self.space.store.shelf.memory.remembered((self.plan.dataset_key, name), compute)
