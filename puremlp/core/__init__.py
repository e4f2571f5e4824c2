"""The mathematics. Read matrix, activations, losses, network, scalar, batch, optimizers."""
