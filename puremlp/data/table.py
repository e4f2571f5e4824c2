"""Plain lists that also remember the file that they came from, and what was decided about it."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

TASKS = ("classification", "regression")


class Rows(list[Sequence[Any]]):
    """Records, one in each row.

    Attributes:
        columns: The name of each cell in a row. Images have none.
        source: Every column of the file, the label and the dropped ones too.
        dropped: Why each dropped column was left out, by its name.
        notes: What else the reader did, in sentences.
    """

    def __init__(
        self,
        rows: Iterable[Sequence[Any]],
        columns: Sequence[str],
        source: Sequence[str] = (),
        dropped: Mapping[str, str] | None = None,
        notes: Sequence[str] = (),
    ) -> None:
        super().__init__(rows)
        self.columns = list(columns)
        self.source = list(source)
        self.dropped = dict(dropped or {})
        self.notes = list(notes)


class Labels(list[Any]):
    """One label for each record.

    Attributes:
        name: The name of their column.
        task: "classification" or "regression".
        reason: Why this column is the label, if the reader chose it.
    """

    def __init__(
        self, labels: Iterable[Any], name: str, task: str = "classification", reason: str = ""
    ) -> None:
        super().__init__(labels)
        self.name, self.task, self.reason = name, task, reason
