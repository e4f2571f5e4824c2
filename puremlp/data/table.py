"""Plain lists that also remember their columns' names, and what was decided about their file."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Protocol

from ..core.errors import PuremlpError
from ..remedies import option
from .cells import as_text, folded

TASKS = ("classification", "regression")


class Table(Protocol):
    """Cells that are still to be read: a file's `Sheet`, or `Rows` from Python."""

    @property
    def columns(self) -> list[str]: ...

    def column(self, j: int) -> Sequence[Any]: ...

    def where(self, n: int, j: int) -> str: ...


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

    def __getitem__(self, n: Any) -> Any:
        found = super().__getitem__(n)
        return Rows(found, self.columns, self.source) if isinstance(n, slice) else found

    def take(self, places: Iterable[int]) -> "Rows":
        """The rows at these places."""
        return Rows(map(super().__getitem__, places), self.columns, self.source)

    def column(self, j: int) -> list[Any]:
        return [row[j] for row in self]

    def where(self, n: int, j: int) -> str:
        named = self.columns and self.columns[j] != numbered(j)
        return f"Row {n + 1}, " + (f"column {self.columns[j]!r}" if named else numbered(j))


class Labels(list[Any]):
    """One label for each record, or a list of them where several columns are labels.

    Attributes:
        names: The names of their columns.
        name: The same, as one piece of text.
        task: "classification" or "regression".
        reason: Why this column is the label, if the reader chose it.
    """

    def __init__(
        self,
        labels: Iterable[Any],
        names: str | Sequence[str],
        task: str = "classification",
        reason: str = "",
    ) -> None:
        super().__init__(labels)
        self.names = [names] if isinstance(names, str) else list(names)
        self.name, self.task, self.reason = ", ".join(self.names), task, reason

    def __getitem__(self, n: Any) -> Any:
        found = super().__getitem__(n)
        return Labels(found, self.names, self.task) if isinstance(n, slice) else found

    def take(self, places: Iterable[int]) -> "Labels":
        """The labels at these places."""
        return Labels(map(super().__getitem__, places), self.names, self.task)


def numbered(j: int) -> str:
    """The name of a column that has none."""
    return f"column {j + 1}"


def are_named(names: Sequence[str]) -> bool:
    """Whether these are real names, and not our numbers or pandas' own 0, 1, 2, …"""
    counting = all(name == str(j) for j, name in enumerate(names))
    return not counting and not all(re.fullmatch(r"column \d+", name) for name in names)


def names_from(header: Iterable[object]) -> list[str]:
    """A different name for each column. One with no name, or a used one, goes by its number."""
    names: dict[str, None] = {}
    for j, cell in enumerate(header):
        name = " ".join(as_text(cell).split()) or numbered(j)
        while name in names:
            name += f" ({numbered(j)})"
        names[name] = None
    return list(names)


def places_of(wanted: Sequence[str], names: Sequence[str]) -> dict[str, int]:
    """Where each wanted name stands: as written or, where that leaves no doubt, in any case."""
    exact, asked = {name: j for j, name in enumerate(names)}, set(wanted)
    alike: dict[str, list[int]] = {}
    for name in exact.keys() - asked:
        alike.setdefault(_loose(name), []).append(exact[name])
    fits = {name: [exact[name]] if name in exact else alike.get(_loose(name)) for name in wanted}
    return {name: places[0] for name, places in fits.items() if places and len(places) == 1}


def _loose(name: str) -> str:
    return folded(name.replace("_", " "))


def find(column: str | int, names: list[str], owner: str) -> int:
    """The place of a column, given as a name in any case or as a number from 1."""
    if isinstance(column, str) and (found := places_of([column], names)):
        return found[column]
    if str(column) in map(str, range(1, len(names) + 1)):
        return int(column) - 1
    if str(column) in names:  # such as the year 2022
        return names.index(str(column))
    raise PuremlpError(f"{owner} has no column {column!r}. {listing(names)}")


def listing(names: list[str]) -> str:
    """A sentence that tells the user what the columns are called."""
    if names == [numbered(j) for j in range(len(names))]:
        return (
            f"Its columns have no names, and go by number from 1 to {len(names)}. If the file's "
            f"first row does name them, say so with {option('header', True)}."
        )
    entries = [
        f"{j} {name[:60]!r}" if name != numbered(j - 1) else f"{j} (no name)"
        for j, name in enumerate(names, 1)
    ]
    shown = entries if len(entries) <= 40 else [*entries[:30], "…", *entries[-5:]]
    return f"Its columns are: {', '.join(shown)}."
