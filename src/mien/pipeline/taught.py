"""Find room in the table for users' classifiers."""

import os
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from mien.core.errors import SettingsError
from mien.core.faces import Face, Faces
from mien.core.settings import Settings
from mien.identity.recogniser import GALLERY_FIELDS
from mien.pipeline.stages import every_field

if TYPE_CHECKING:
    from mien.classify.model import Model

MOST_LABELS = 500

_OTHER_NAMES = ("face", "rough_points", "embedding", *Faces.__annotations__)


def load_models(classifiers: Iterable[Any]) -> list["Model"]:
    """The models of `Classifier` objects and of files."""
    models = []
    for given in classifiers:
        from mien.classify.model import Model

        is_file = isinstance(given, str | os.PathLike)
        model = Model.load(given) if is_file else getattr(given, "model", None)
        if not isinstance(model, Model):
            raise SettingsError(f"expected a trained Classifier or its file, not {given!r:.80}")
        models.append(model)
    check_names([(model.name, model.labels) for model in models])
    return models


def check_names(classifiers: Sequence[tuple[str, Sequence[str]]]) -> None:
    """Refuse a name, with its labels, that would give a column or an attribute twice."""
    if not classifiers:
        return
    names = [*_OTHER_NAMES, *dir(Face), *dir(Faces)]
    for field in (*every_field(Settings(landmarks=478)), *GALLERY_FIELDS):
        names += [field.name, *field.columns]
    owners = dict.fromkeys(map(str.casefold, names), "mien itself")
    for name, labels in classifiers:
        if not (name[:1].isalnum() and name.isprintable() and name == name.strip()):
            raise SettingsError(f"a classifier's name must start with a letter or digit: {name!r}")
        if len(labels) > MOST_LABELS:
            raise SettingsError(f"a classifier takes up to {MOST_LABELS} labels, not {len(labels)}")
        if odd := [label for label in labels if not label.isprintable()]:
            raise SettingsError(f"a label must be one line of plain text: {odd[0]!r:.80}")
        if len(set(map(str.casefold, labels))) < len(labels):
            raise SettingsError(f"two labels differ only in case: {', '.join(labels):.200}")
        for column in (name, *(f"{name}_{label}" for label in labels)):
            if owner := owners.get(column.casefold()):
                raise SettingsError(
                    f"the name {column!r} is taken by {owner}; give the classifier {name!r} "
                    "another (a file's stem is its name)"
                )
            owners[column.casefold()] = f"the classifier {name!r}"
