"""XOR: 1 where the two inputs differ, and 0 where they are the same.

No straight line parts the 1s from the 0s, so one unit cannot learn it. Two hidden units can: each
draws a line, and the output unit picks the strip between them.
"""

from random import Random

from ..core import batch
from ..core.matrix import transpose
from ..core.network import Network, uniform_layers
from ..core.optimizers import plain_descent
from ..core.shapes import Matrix
from ..data import datasets
from ..training.loop import Epoch, train_step
from ..training.metrics import accuracy
from . import terminal
from .result import DemoResult, check_options


def train(network: Network, X: Matrix, Y: Matrix, alpha: float, epochs: int) -> list[Epoch]:
    """One step for each epoch. X and Y hold one record in each column."""
    table = terminal.LossTable("epoch", epochs)
    for epoch in table:  # 1, 2, …, epochs
        signals, _ = train_step(network, X, Y, plain_descent, None, alpha)
        predictions = [round(y) for y in signals[-1].A[0]]
        table.report(epoch, batch.loss(network, signals, Y), accuracy(Y[0], predictions))
    return table.history


def main(epochs: int = 1000, alpha: float = 0.5, seed: int = 0) -> DemoResult:
    """Train a 2-2-1 network on XOR's four rows, and show its truth table and decision regions."""
    check_options(alpha, seed, epochs=epochs)
    records, targets = datasets.xor()
    X, Y = transpose(records), [[float(t) for t in targets]]
    network = Network(uniform_layers([2, 2, 1], Random(seed)), hidden="tanh", output="sigmoid")

    print("XOR with a 2-2-1 network: two tanh units and a sigmoid output.")
    history = train(network, X, Y, alpha, epochs)

    hidden, output = batch.forward(network, X)
    predictions = [round(y) for y in output.A[0]]
    print("\n x1 x2   hidden units   output   predicted   target")
    for (x1, x2), (a1, a2), y, t in zip(records, transpose(hidden.A), output.A[0], targets):
        print(f"{x1:3.0f}{x2:3.0f}   {a1:+.2f}  {a2:+.2f}{y:9.3f}{round(y):12}{t:9}")
    print(f"\n{terminal.regions(network, records, targets)}\n")

    if predictions == targets:
        print("All four rows are right.")
    else:
        print("Not solved. So small a network can get stuck: try more epochs or another seed.")
    return DemoResult("XOR", network, history, records, targets, predictions, scored_on="Training")
