"""The methods by name."""

from mien.core.errors import SettingsError
from mien.learning.method import Method

DEFAULT = "default"
METHODS = (
    DEFAULT,
    "signature-svm",
    "landmarks-svm",
    "fisherfaces",
    "eigenfaces",
    "lbp",
    "eyes-svm",
    "eyes-sift",
    "eyes-cnn",
    "pretrained-cnn",
)


def method_named(name: str, network: str | None = None) -> Method:
    """`network` is the hub id or the folder of `pretrained-cnn`'s frozen network."""
    name = name.strip().lower().replace("_", "-")
    if name not in METHODS:
        raise SettingsError(f"no method is called {name!r}; there are: {', '.join(METHODS)}")
    if name == DEFAULT:
        from mien.learning.default import default_method

        return default_method()
    from mien.learning.published.catalog import published_method

    return published_method(name, network)
