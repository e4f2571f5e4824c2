"""Encoded records, and the ways to send them through a network: in mini-batches, or in chunks."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from random import Random

from ..core import batch, kernels
from ..core.matrix import transpose
from ..core.network import Network
from ..core.shapes import Matrix, Vector

CHUNK = 256  # records in one forward pass: enough to be quick, and few enough to need little memory

Batch = tuple[Matrix, Matrix]  # X and Y, with one record in each column


class Records:
    """Inputs and their targets, one record in each row. They are read-only."""

    def __init__(self, inputs: Iterable[Vector], targets: Matrix) -> None:
        self.inputs, self.targets = kernels.pack(inputs), targets

    def __len__(self) -> int:
        return len(self.inputs)

    def take(self, places: Sequence[int]) -> "Records":
        """The records at these places."""
        return Records([self.inputs[n] for n in places], [self.targets[n] for n in places])

    @cached_property
    def whole(self) -> Batch:
        """All the records as one batch."""
        return kernels.as_columns(self.inputs), kernels.as_columns(self.targets)

    def mini_batches(self, size: int, rng: Random) -> Iterator[Batch]:
        """The records in a new random order, `size` at a time."""
        if size >= len(self):
            yield self.whole
            return
        order = list(range(len(self)))
        rng.shuffle(order)
        inputs, targets = ([rows[n] for n in order] for rows in (self.inputs, self.targets))
        for start in range(0, len(order), size):
            end = start + size
            yield kernels.as_columns(inputs[start:end]), kernels.as_columns(targets[start:end])


def columns(rows: Iterable[Vector]) -> Matrix:
    """`transpose(rows)`, read-only, in the form that makes matrix products fastest."""
    return kernels.as_columns(kernels.pack(rows))


def forward_in_chunks(network: Network, inputs: Iterable[Vector]) -> Iterator[list[batch.Signals]]:
    """The signals for each chunk of records, so that memory does not grow with their number."""
    inputs = iter(inputs)
    while chunk := list(islice(inputs, CHUNK)):
        yield batch.forward(network, columns(chunk))


def outputs_of(network: Network, inputs: Iterable[Vector]) -> Matrix:
    """The network's output for each record."""
    return [y for signals in forward_in_chunks(network, inputs) for y in transpose(signals[-1].A)]


def chunks_of(network: Network, records: Records) -> Iterator[tuple[list[batch.Signals], Matrix]]:
    """The signals for each chunk of records, with that chunk's targets Y."""
    for n, signals in enumerate(forward_in_chunks(network, records.inputs)):
        yield signals, kernels.as_columns(records.targets[n * CHUNK : (n + 1) * CHUNK])
