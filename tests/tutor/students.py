"""The course's file, as several students might write it."""

import ast
from pathlib import Path

from puremlp.tutor.course import parts

ANSWERS = (Path(__file__).parents[2] / "docs/assets/live/python/answers.py").read_text("utf-8")


def functions_in(source):
    nodes = [node for node in ast.parse(source).body if isinstance(node, ast.FunctionDef)]
    return {node.name: ast.get_source_segment(source, node) for node in nodes}


def filled(*solutions, only=None):
    """The starter, with each function from the last of these sources that has it."""
    text, stubs = parts.starter(), functions_in(parts.starter())
    written = {name: f for source in solutions for name, f in functions_in(source).items()}
    for name, function in written.items():
        if name not in stubs:  # a helper
            text = text.replace("def sigmoid(", f"{function}\n\n\ndef sigmoid(")
        elif only is None or name in only:
            text = text.replace(stubs[name], function)
    return text


def edited(name, old, new, source=ANSWERS):
    function = functions_in(source)[name]
    assert old in function
    return function.replace(old, new)


# Indices and loops, lists for pairs, copies changed in place, and the other choice at each freedom.
LOOPS = """
def zeros_like(layers):
    return [[[[0] * len(row) for row in W], [0] * len(b)] for W, b in layers]

def sigmoid(z):
    return math.e**z / (1 + math.e**z)

def weighted_sum(inputs, weights, bias):
    for i in range(len(inputs)):
        bias += inputs[i] * weights[i]
    return bias

def neuron(x, w, b):
    z = weighted_sum(x, w, b)
    print("z is", z)
    return sigmoid(z)

def layer(x, W, b):
    z = []
    for j in range(len(W)):
        z.append(weighted_sum(x, W[j], b[j]))
    return z

def sigmoids(z):
    return list(map(sigmoid, z))

def forward(layers, x, g, output):
    signals = []
    for W, b in layers[:-1]:
        z = layer(x, W=W, b=b)
        signals.append([x, z, [g(v) for v in z]])
        x = signals[-1][2]
    z = layer(x, *layers[-1])
    return signals + [[x, z, output(z)]]

def squared_error(y, t):
    return 0.5 * sum([(t[j] - y[j]) * (t[j] - y[j]) for j in range(len(y))])

def binary_cross_entropy(y, t):
    return -sum(math.log(p + 1e-12) if k == 1 else math.log(1 - p + 1e-12) for p, k in zip(y, t))

def mean_loss(layers, X, T, g, output, E):
    losses = [E(forward(layers, X[n], g, output)[-1][2], T[n]) for n in range(len(X))]
    return sum(losses) / len(losses)

def sigmoid_derivative(z):
    return math.exp(-z) / (1 + math.exp(-z)) ** 2

def tanh_derivative(z):
    return 1 / math.cosh(z) ** 2

def relu(z):
    return max(0, z)

def relu_derivative(z):
    return z >= 0

def output_delta(y, t):
    return [y[j] - t[j] for j in range(len(t))]

def hidden_delta(W_next, delta_next, z, g_prime):
    delta = [0] * len(z)
    for j in range(len(W_next)):
        for i in range(len(z)):
            delta[i] += W_next[j][i] * delta_next[j] * g_prime(z[i])
    return delta

def layer_gradients(x, delta):
    return [[[d * v for v in x] for d in delta], delta]

def backward(layers, signals, t, g_prime):
    deltas = [output_delta(signals[-1][2], t)]
    k = len(layers) - 1
    while k > 0:
        deltas.append(hidden_delta(layers[k][0], deltas[-1], signals[k - 1][1], g_prime))
        k -= 1
    deltas.reverse()
    return [layer_gradients(s[0], d) for s, d in zip(signals, deltas)]

def softmax(z):
    log_total = max(z) + math.log(sum(math.exp(v - max(z)) for v in z))
    return [math.exp(v - log_total) for v in z]

def one_hot(label, classes):
    t = [0] * classes
    t[label] = 1
    return t

def cross_entropy(y, t):
    return -math.log(y[t.index(1)])

def central_difference(f, x, h=1e-6):
    return (f(x + h) - f(x - h)) / 2 / h

def relative_error(a, b):
    return abs(b - a) / max([0.001, abs(a), abs(b)])

def numerical_gradients(loss, layers):
    result, h = zeros_like(layers), 1e-4
    for (W, b), (dW, db) in zip(layers, result):
        for row, slopes in zip(W + [b], dW + [db]):
            for i in range(len(row)):
                row[i] += h
                up = loss(layers)
                row[i] -= 2 * h
                slopes[i] = (up - loss(layers)) / (2 * h)
                row[i] += h
    return result

def random_layers(sizes, rng):
    return [
        [[[rng.random() - 0.5 for i in range(n)] for j in range(m)], [0] * m]
        for n, m in zip(sizes, sizes[1:])
    ]

def step(layers, gradients, alpha):
    import copy
    new = copy.deepcopy(layers)
    for k in range(len(new)):
        for j in range(len(new[k][1])):
            new[k][1][j] -= alpha * gradients[k][1][j]
            for i in range(len(new[k][0][j])):
                new[k][0][j][i] -= alpha * gradients[k][0][j][i]
    return new

def mean_gradients(layers, X, T, g, g_prime, output):
    total = zeros_like(layers)
    for x, t in zip(X, T):
        gradients = backward(layers, forward(layers, x, g, output), t, g_prime)
        total = step(total, gradients, -1 / len(X))
    return total

def train(layers, X, T, gradients_of, alpha, epochs, batch_size, rng):
    for epoch in range(epochs):
        left = rng.sample(list(zip(X, T)), len(X))
        while left:
            batch, left = left[:batch_size], left[batch_size:]
            xs, ts = zip(*batch)
            layers = step(layers, gradients_of(layers, xs, ts), alpha)
    return layers

def predict(layers, x, g, output):
    y = forward(layers, x, g, output)[-1][-1]
    return max(range(len(y)), key=lambda k: y[k])

def transpose(A):
    return list(zip(*A))

def matmul(A, B):
    C = [[0] * len(B[0]) for _ in A]
    for i in range(len(A)):
        for j in range(len(B[0])):
            for k in range(len(B)):
                C[i][j] += A[i][k] * B[k][j]
    return C

def batch_forward(layers, X, g, output):
    each = [forward(layers, x, g, output) for x in transpose(X)]
    return [[transpose([s[k][n] for s in each]) for n in range(3)] for k in range(len(layers))]

def batch_backward(layers, signals, Y, g_prime):
    m, gradients = len(Y[0]), []
    dZ = [[(a - y) / m for a, y in zip(*rows)] for rows in zip(signals[-1][2], Y)]
    for k in range(len(layers) - 1, -1, -1):
        gradients = [(matmul(dZ, transpose(signals[k][0])), [sum(r) for r in dZ])] + gradients
        if k:
            dZ = matmul(transpose(layers[k][0]), dZ)
            for j in range(len(dZ)):
                for n in range(m):
                    dZ[j][n] *= g_prime(signals[k - 1][1][j][n])
    return gradients

def batch_gradients(layers, X, T, g, g_prime, output):
    X, Y = transpose(X), transpose(T)
    return batch_backward(layers, batch_forward(layers, X, g, output), Y, g_prime)

def accuracy(layers, X, labels, g, output):
    return len([n for n, x in enumerate(X) if predict(layers, x, g, output) == labels[n]]) / len(X)

def early_stopping(layers, one_epoch, validation_loss, patience, most_epochs):
    best, lowest, since, epoch = None, float("inf"), 0, 0
    while since < patience and epoch < most_epochs:
        layers, epoch, since = one_epoch(layers), epoch + 1, since + 1
        if validation_loss(layers) < lowest:
            best, lowest, since = layers, validation_loss(layers), 0
    return best

def momentum_step(layers, gradients, velocity, alpha, beta=0.9):
    if velocity is None:
        velocity = zeros_like(layers)
    new = [
        ([[beta * v + d for v, d in zip(*rows)] for rows in zip(V, dW)],
         [beta * v + d for v, d in zip(c, db)])
        for (V, c), (dW, db) in zip(velocity, gradients)
    ]
    return step(layers, new, alpha), new

def value_sigmoid(v):
    a = sigmoid(v.data)
    return Value(a, ((v, a * (1 - a)),))

def value_relu(v):
    return Value(max(v.data, 0), parents=[[v, v.data > 0]])
"""

NUMPY = """
def np():
    import numpy
    return numpy

def sigmoid(z):
    return 1 / (1 + np().exp(-z))

def layer(x, W, b):
    return np().array(W) @ x + b

def softmax(z):
    e = np().exp(np().array(z) - max(z))
    return e / e.sum()

def layer_gradients(x, delta):
    return np().outer(delta, x), np().array(delta)

def matmul(A, B):
    return np().array(A) @ np().array(B)

def predict(layers, x, g, output):
    return np().argmax(forward(layers, x, g, output)[-1][2])
"""
