"""The course's model answers, which are lent to a student who has skipped a lesson.

Each is lent alone, so it may call only `math` and the exercises above it.
"""
# mypy: ignore-errors

import math


def sigmoid(z):
    return 1 / (1 + math.exp(-z))


def weighted_sum(x, w, b):
    return sum(x_i * w_i for x_i, w_i in zip(x, w)) + b


def neuron(x, w, b):
    return sigmoid(weighted_sum(x, w, b))


def layer(x, W, b):
    return [weighted_sum(x, W[j], b[j]) for j in range(len(b))]


def sigmoids(z):
    return [sigmoid(z_j) for z_j in z]


def forward(layers, x, g, output):
    signals = []
    for k, (W, b) in enumerate(layers):
        z = layer(x, W, b)
        a = output(z) if k == len(layers) - 1 else [g(z_j) for z_j in z]
        signals.append((x, z, a))
        x = a
    return signals


def squared_error(y, t):
    return sum((y_j - t_j) ** 2 for y_j, t_j in zip(y, t)) / 2


def binary_cross_entropy(y, t):
    total = 0
    for y_j, t_j in zip(y, t):
        total -= t_j * math.log(y_j) + (1 - t_j) * math.log(1 - y_j)
    return total


def mean_loss(layers, X, T, g, output, E):
    total = 0
    for x, t in zip(X, T):
        _, _, y = forward(layers, x, g, output)[-1]
        total += E(y, t)
    return total / len(X)


def sigmoid_derivative(z):
    return sigmoid(z) * (1 - sigmoid(z))


def tanh_derivative(z):
    return 1 - math.tanh(z) ** 2


def relu(z):
    return z if z > 0 else 0.0


def relu_derivative(z):
    return 1.0 if z > 0 else 0.0


def output_delta(y, t):
    return [y_j - t_j for y_j, t_j in zip(y, t)]


def hidden_delta(W_next, delta_next, z, g_prime):
    delta = []
    for i in range(len(z)):
        total = sum(row[i] * d for row, d in zip(W_next, delta_next))
        delta.append(total * g_prime(z[i]))
    return delta


def layer_gradients(x, delta):
    dW = [[delta_j * x_i for x_i in x] for delta_j in delta]
    return dW, list(delta)


def backward(layers, signals, t, g_prime):
    gradients = []
    delta = output_delta(signals[-1][2], t)
    for k in reversed(range(len(layers))):
        gradients.insert(0, layer_gradients(signals[k][0], delta))
        if k > 0:
            W, z_before = layers[k][0], signals[k - 1][1]
            delta = hidden_delta(W, delta, z_before, g_prime)
    return gradients


def softmax(z):
    largest = max(z)
    exps = [math.exp(z_j - largest) for z_j in z]
    total = sum(exps)
    return [e / total for e in exps]


def one_hot(label, classes):
    return [1.0 if k == label else 0.0 for k in range(classes)]


def cross_entropy(y, t):
    return -sum(t_j * math.log(y_j) for y_j, t_j in zip(y, t) if t_j)


def central_difference(f, x, h=1e-5):
    return (f(x + h) - f(x - h)) / (2 * h)


def relative_error(a, b):
    return abs(a - b) / max(abs(a), abs(b), 0.001)


def numerical_gradients(loss, layers):
    def slope(numbers, i):
        old = numbers[i]

        def loss_with(value):
            numbers[i] = value
            result = loss(layers)
            numbers[i] = old
            return result

        return central_difference(loss_with, old)

    def slopes(numbers):
        return [slope(numbers, i) for i in range(len(numbers))]

    return [([slopes(row) for row in W], slopes(b)) for W, b in layers]


def random_layers(sizes, rng):
    def draw(count):
        return [rng.uniform(-0.5, 0.5) for _ in range(count)]

    layers = []
    for k in range(1, len(sizes)):
        W = [draw(sizes[k - 1]) for _ in range(sizes[k])]
        layers.append((W, draw(sizes[k])))
    return layers


def step(layers, gradients, alpha):
    def moved(numbers, slopes):
        return [n - alpha * slope for n, slope in zip(numbers, slopes)]

    return [
        ([moved(row, d_row) for row, d_row in zip(W, dW)], moved(b, db))
        for (W, b), (dW, db) in zip(layers, gradients)
    ]


def mean_gradients(layers, X, T, g, g_prime, output):
    def mean(lists):
        return [sum(numbers) / len(X) for numbers in zip(*lists)]

    each = []
    for x, t in zip(X, T):
        signals = forward(layers, x, g, output)
        each.append(backward(layers, signals, t, g_prime))
    means = []
    for k in range(len(layers)):
        dWs = [gradients[k][0] for gradients in each]
        dbs = [gradients[k][1] for gradients in each]
        means.append(([mean(rows) for rows in zip(*dWs)], mean(dbs)))
    return means


def train(layers, X, T, gradients_of, alpha, epochs, batch_size, rng):
    order = list(range(len(X)))
    for _ in range(epochs):
        rng.shuffle(order)
        for start in range(0, len(X), batch_size):
            batch = order[start : start + batch_size]
            X_batch, T_batch = [X[n] for n in batch], [T[n] for n in batch]
            gradients = gradients_of(layers, X_batch, T_batch)
            layers = step(layers, gradients, alpha)
    return layers


def predict(layers, x, g, output):
    _, _, y = forward(layers, x, g, output)[-1]
    return list(y).index(max(y))


def transpose(A):
    return [list(column) for column in zip(*A)]


def matmul(A, B):
    columns = list(transpose(B))
    return [[weighted_sum(row, c, 0) for c in columns] for row in A]


def batch_forward(layers, X, g, output):
    signals, A_prev = [], X
    for k, (W, b) in enumerate(layers):
        Z = [[z + b_j for z in row] for row, b_j in zip(matmul(W, A_prev), b)]
        if k == len(layers) - 1:
            A = transpose([output(z) for z in transpose(Z)])
        else:
            A = [[g(z) for z in row] for row in Z]
        signals.append((A_prev, Z, A))
        A_prev = A
    return signals


def batch_backward(layers, signals, Y, g_prime):
    gradients, m = [], len(Y[0])
    dZ = [output_delta(a, y) for a, y in zip(signals[-1][2], Y)]
    for k in reversed(range(len(layers))):
        sums = matmul(dZ, transpose(signals[k][0]))
        dW = [[total / m for total in row] for row in sums]
        gradients.insert(0, (dW, [sum(row) / m for row in dZ]))
        if k > 0:
            dA = matmul(transpose(layers[k][0]), dZ)
            dZ = [
                [da * g_prime(z) for da, z in zip(dA_row, Z_row)]
                for dA_row, Z_row in zip(dA, signals[k - 1][1])
            ]
    return gradients


def batch_gradients(layers, X, T, g, g_prime, output):
    signals = batch_forward(layers, transpose(X), g, output)
    return batch_backward(layers, signals, transpose(T), g_prime)


def accuracy(layers, X, labels, g, output):
    guesses = [predict(layers, x, g, output) for x in X]
    return sum(a == b for a, b in zip(guesses, labels)) / len(X)


def early_stopping(layers, one_epoch, validation_loss, patience, most_epochs):
    best, lowest, waited = layers, validation_loss(layers), 0
    for _ in range(most_epochs):
        layers = one_epoch(layers)
        loss = validation_loss(layers)
        waited += 1
        if loss < lowest:
            best, lowest, waited = layers, loss, 0
        if waited == patience:
            break
    return best


def momentum_step(layers, gradients, velocity, alpha, beta=0.9):
    # A step of -beta from the gradients is gradients + beta * velocity.
    velocity = step(gradients, velocity, -beta) if velocity else gradients
    return step(layers, velocity, alpha), velocity


def value_sigmoid(v):
    slope = sigmoid_derivative(v.data)
    return Value(sigmoid(v.data), [(v, slope)])  # noqa: F821


def value_relu(v):
    slope = relu_derivative(v.data)
    return Value(relu(v.data), [(v, slope)])  # noqa: F821
