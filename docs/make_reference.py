"""Write reference.md from the declared fields and settings: python docs/make_reference.py"""

from dataclasses import fields
from pathlib import Path

from mien.core.fields import Field
from mien.core.settings import Settings
from mien.identity.recogniser import PERSON, PERSON_DISTANCE, embedding_field
from mien.measures.calibration import CALIBRATED
from mien.pipeline.stages import DEFAULT_MEASURES, MEASURES, plan

ON_REQUEST = {
    CALIBRATED: "calibration",
    PERSON: "gallery",
    PERSON_DISTANCE: "gallery",
    embedding_field(128): "embeddings",
}
PAGE = Path(__file__).with_name("reference.md")


def columns_of(field: Field) -> str:
    names = [f"`{column}`" for column in [field.name] * field.labelled + [*field.columns]]
    return ", ".join(names) if field.named or len(names) < 3 else f"{names[0]} … {names[-1]}"


def page() -> str:
    lines = [
        "# Reference",
        "",
        "`make_reference.py` writes this page from the declarations in the source.",
        "",
        "## Fields",
        "",
        "Each is an attribute of `Face` and of `Faces`. The landmarks have columns only if a",
        "scheme is chosen.",
        "",
        "| field | measure | columns | meaning |",
        "|---|---|---|---|",
    ]
    taken = {field.name: f"with `{setting}`" for field, setting in ON_REQUEST.items()}
    for measure, names in MEASURES.items():
        when = "default" if measure in DEFAULT_MEASURES else "on request"
        taken |= dict.fromkeys(names, f"`{measure}`, {when}")
    shown = plan(Settings(measure=list(MEASURES), landmarks=478), None)[1]
    for name, field in (shown | {field.name: field for field in ON_REQUEST}).items():
        when = taken.get(name, "always")
        lines.append(f"| `{name}` | {when} | {columns_of(field)} | {field.about} |")
    lines += [
        "",
        "## Settings",
        "",
        "Each is a keyword of `Analyzer`, `analyze_image` and `analyze_video`, and an option of",
        "the commands that look at faces.",
        "",
        "| keyword | default | option | meaning |",
        "|---|---|---|---|",
    ]
    for setting in fields(Settings):
        name = setting.metadata["option"] or setting.name.replace("_", "-")
        option = f"--no-{name}" if setting.default is True else f"--{name}"
        if placeholder := setting.metadata["placeholder"]:
            option += " " + placeholder.replace("|", "\\|")
        about = setting.metadata["about"]
        lines.append(f"| `{setting.name}` | `{setting.default}` | `{option}` | {about} |")
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
