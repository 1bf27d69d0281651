"""The methods by name."""

from mien.core.errors import SettingsError
from mien.learning.method import Method

DEFAULT = "default"
METHODS = (DEFAULT,)


def method_named(name: str, network: str | None = None) -> Method:
    """`network` is the hub id or the folder of `pretrained-cnn`'s frozen network."""
    name = name.strip().lower().replace("_", "-")
    if name not in METHODS:
        raise SettingsError(f"no method is called {name!r}; there are: {', '.join(METHODS)}")
    from mien.learning.default import default_method

    return default_method()
