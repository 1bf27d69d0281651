import numpy as np
import pytest

from mien.models.network import Network
from training.datasets import WEIGHTS


def test_the_shipped_weights_are_small():
    assert 0 < sum(path.stat().st_size for path in WEIGHTS.iterdir()) < 10**7


@pytest.mark.full
def test_a_network_learns_and_its_export_gives_the_same_at_any_batch_size(tmp_path, monkeypatch):
    import torch

    from training import export, expression, fitting

    torch.manual_seed(0)
    random = np.random.default_rng(0)
    crops = random.integers(0, 128, (32, 48, 48), np.uint8)
    crops[::2, :24] += 100
    surfaces = random.normal(size=(300, 478, 3)).astype(np.float32)
    arrays = crops, surfaces[:32], np.zeros((32, 19), np.float32)
    inputs, labels = list(map(torch.from_numpy, arrays)), torch.arange(32) % 2
    network = expression.ExpressionNetwork(
        expression.PixelNetwork(), expression.GeometryNetwork(surfaces)
    )

    def loss(rows):
        logits, _ = network(*(values[rows] for values in inputs))
        return torch.nn.functional.cross_entropy(logits, labels[rows])

    fitting.fit(network, loss, np.ones(32), 60, random, batch=16)
    monkeypatch.setattr(export, "WEIGHTS", tmp_path)
    export.export(network, "small", ["crop", "surface", "unit_logits"], ["logits", "features"])
    exported = Network((tmp_path / "small.onnx").read_bytes())
    logits, _ = exported(*arrays)
    assert logits.argmax(axis=1).tolist() == labels.tolist()
    assert logits == pytest.approx(network(*inputs)[0].detach().numpy(), abs=1e-3)
    assert np.array_equal(exported(*(one[3:4] for one in arrays))[0][0], logits[3])
