"""Plain lists that also remember the names that they had in a file."""

from collections.abc import Iterable, Sequence
from typing import Any


class Rows(list[Sequence[Any]]):
    """Records, one in each row, with the names of their `columns`.

    `source` names every column of the file, the label and the dropped ones too.
    """

    def __init__(
        self, rows: Iterable[Sequence[Any]], columns: Sequence[str], source: Sequence[str] = ()
    ) -> None:
        super().__init__(rows)
        self.columns = list(columns)
        self.source = list(source)


class Labels(list[Any]):
    """One label for each record, with the `name` of their column."""

    def __init__(self, labels: Iterable[Any], name: str) -> None:
        super().__init__(labels)
        self.name = name
