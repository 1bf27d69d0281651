import numpy as np
import pytest

from mien.models.network import Network
from training.places import WEIGHTS


def test_the_shipped_weights_are_small():
    assert 0 < sum(path.stat().st_size for path in WEIGHTS.iterdir()) < 10**7


@pytest.mark.full
def test_a_network_learns_and_its_export_gives_the_same_at_any_batch_size(tmp_path):
    import torch

    from training import export, expression, fitting

    torch.manual_seed(0)
    random = np.random.default_rng(0)
    crops = random.integers(0, 128, (32, 48, 48), np.uint8)
    crops[::2, :24] += 100
    inputs, labels = torch.from_numpy(crops), torch.arange(32) % 2
    network = expression.PixelHalf(expression.PixelNetwork())

    def loss(rows):
        return torch.nn.functional.cross_entropy(network(inputs[rows])[1], labels[rows])

    fitting.fit(network, loss, np.ones(32), 60, random, batch=16)
    export.export(network, tmp_path / "small.onnx", ["crop"], ["hidden", "logits"])
    exported = Network((tmp_path / "small.onnx").read_bytes())
    _, logits = exported(crops)
    assert logits.argmax(axis=1).tolist() == labels.tolist()
    assert logits == pytest.approx(network(inputs)[1].detach().numpy(), abs=1e-3)
    assert np.array_equal(exported(crops[3:4])[1][0], logits[3])
