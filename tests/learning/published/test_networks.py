"""What PyTorch makes runs the same as ONNX, and a network that cannot be used is named."""

import json

import numpy as np
import pytest

from mien.classify.aligned import aligned_faces
from mien.classify.eye_features import BAND_HEIGHT, BAND_WIDTH
from mien.core.errors import ModelError
from mien.learning.methods import method_named
from tests.scenes import scene

pytestmark = pytest.mark.full

SMALL = {
    "resnet": {"embedding_size": 8, "hidden_sizes": [8, 16], "depths": [1, 1]},
    "vit": {"hidden_size": 12, "num_hidden_layers": 1, "intermediate_size": 16, "image_size": 64},
}


def save_network(folder, architecture="resnet"):
    import transformers

    config = transformers.AutoConfig.for_model(architecture, **SMALL[architecture])
    transformers.AutoModelForImageClassification.from_config(config).save_pretrained(folder)
    preparation = {"image_mean": [0.4, 0.5, 0.6], "image_std": [0.2, 0.3, 0.4], "size": 64}
    (folder / "preprocessor_config.json").write_text(json.dumps(preparation))
    return str(folder)


def change_configuration(folder, **changes):
    path = folder / "config.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def test_the_eye_network_runs_the_same_as_onnx():
    import torch

    from mien.learning.published.eyes_cnn import fit_network, frozen

    bands = np.random.default_rng(0).integers(0, 256, (9, BAND_HEIGHT * BAND_WIDTH), np.uint8)
    network = fit_network(bands, np.arange(9) % 3)
    expected = network(torch.tensor(bands).float()).softmax(dim=1).detach().numpy()
    assert frozen(network)(bands) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("architecture", SMALL)
def test_a_network_from_a_folder_gives_its_own_feature_map(analyzer, tmp_path, architecture):
    import torch
    import transformers

    features = method_named("pretrained-cnn", save_network(tmp_path, architecture)).features
    batch = analyzer.inspect(scene(("hopper", 320, 180, 340)), features.needs)
    pixels = (next(aligned_faces(batch, 64)) / 255 - (0.4, 0.5, 0.6)) / (0.2, 0.3, 0.4)
    body = transformers.AutoModel.from_pretrained(tmp_path)
    found = body(torch.tensor(pixels).float().permute(2, 0, 1)[None]).last_hidden_state.detach()
    if architecture == "vit":
        found = found[:, 1:].reshape(1, 4, 4, -1).permute(0, 3, 1, 2)
    expected = torch.nn.functional.adaptive_avg_pool2d(found, 3).flatten(1).numpy()
    assert features(batch) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda f: (f / "model.safetensors").rename(f / "pytorch_model.bin"), "No such file"),
        (lambda f: (f / "model.safetensors").write_bytes(b"cut short"), "header"),
        (lambda f: change_configuration(f, model_type="home-made"), "architecture"),
        (lambda f: change_configuration(f, depths=[1, 2]), "weights lack"),
    ],
)
def test_a_folder_that_cannot_be_used_gets_its_cause(tmp_path, spoil, cause):
    save_network(tmp_path)
    spoil(tmp_path)
    with pytest.raises(ModelError, match=f"could not be loaded: .*{cause}"):
        method_named("pretrained-cnn", str(tmp_path))


def test_a_name_that_is_no_folder_and_no_hub_id_is_refused(tmp_path):
    with pytest.raises(ModelError, match="could not be loaded"):
        method_named("pretrained-cnn", str(tmp_path / "missing"))
