"""Train the published methods. Only `eyes_cnn` and `frozen_network` need the `train` extra."""
