"""Write a copy of a photo or a clip in which the faces are hidden."""

import os
from collections.abc import Callable, Generator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from mien.core.atomic import InputGuard
from mien.core.errors import InputError, OutputError
from mien.core.faces import Faces
from mien.core.frame import Frame
from mien.core.helpers import cores
from mien.effects.anonymize import DEFAULT_STYLE, hide, places_in_photo, possible_faces, style_named
from mien.effects.carrying import Evidence, Motion, places_in_clip
from mien.effects.sweep import CLEAR
from mien.geometry.crops import Square
from mien.media.inputs import Photo, find_inputs, open_media
from mien.media.notes import note_of
from mien.media.video import Video
from mien.outputs.copies import suffixes_for
from mien.pipeline.analyzer import Analyzer
from mien.pipeline.threads import ahead
from mien.workflows.altering import Altered, Progress, open_to_alter, rewrite, share_done

NOTE = "Altered with mien: faces were hidden"

_SEARCH_SHARE = 0.9  # Of a clip's time.
_MOST_THREADS = 8

Hidden = Generator[tuple[Frame, int], None, None]


@dataclass
class Anonymized(Altered):
    """If `doubtful`, nothing that was covered was clearly a face."""

    doubtful: bool = False


def anonymize(
    source: str | os.PathLike[str],
    output: str | os.PathLike[str],
    *,
    style: str = DEFAULT_STYLE,
    sound: bool = True,
    progress: Progress | None = None,
) -> Anonymized:
    """Cover every head, in the style `fill`, `blur`, `pixelate` or `mesh`.

    None of the source's metadata is kept. A clip keeps its sound, unless `sound` is false. If no
    face is found, that is an `InputError`, and nothing is written.
    """
    style, media = style_named(style), open_to_alter(source, Path(output))
    tell = progress or (lambda share: None)
    # It has no settings, as any other tracker or detector would find fewer faces.
    analyzer = Analyzer(measure=())
    if isinstance(media, Photo):
        ((frame, faces),) = analyzer.stream(media)
        found = possible_faces(frame.image, faces)
        frames = _hidden_photo(frame, faces, style, places_in_photo(found))
    else:
        evidence = _search_clip(media, analyzer, lambda share: tell(share * _SEARCH_SHARE))
        found = [one for seen in evidence for one in seen.found]
        frames = _hidden_clip(media, analyzer, style, places_in_clip(evidence))
    done = rewrite(
        media,
        Path(output),
        frames,
        note=NOTE,
        sound=sound,
        progress=lambda share: tell(1 - (1 - share) * (1 - _SEARCH_SHARE)),
    )
    return Anonymized(**vars(done), doubtful=all(one.score < CLEAR for one in found))


def copies_of_folder(
    folder: Path, output: Path, report: Callable[[InputError], None]
) -> dict[str, Path]:
    """Each photo and clip below a folder, with the place of its copy below `output`."""
    if output.is_file():
        raise OutputError(output, f"is a file, but the copies of {folder} need a folder")
    inside, outside = folder.resolve(), output.resolve()
    if outside.is_relative_to(inside) or inside.is_relative_to(outside):
        raise OutputError(
            output, f"must lie apart from {folder}, so that no original is among them"
        )
    for held in find_inputs([output] if output.is_dir() else [], lambda _: None):
        if note_of(held) != NOTE:
            raise OutputError(output, f"holds {held}, which is not anonymized; name a new folder")
    copies = {}
    for source in find_inputs([folder], report):
        try:
            suffixes = suffixes_for(open_media(source))
        except InputError as problem:
            report(problem)
            continue
        copy = output / Path(source).relative_to(folder)
        while copy.suffix.lower() not in suffixes or (
            copy.name != Path(source).name and Path(source).with_name(copy.name).exists()
        ):
            copy = copy.with_name(copy.name + suffixes[0])
        copies[source] = copy
    InputGuard(copies).check(*copies.values())
    return copies


def left_out(folder: Path, copies: dict[str, Path]) -> list[Path]:
    """The files below a folder that get no copy, hidden ones included."""
    files = (Path(top, name) for top, _, names in os.walk(folder) for name in names)
    return sorted(file for file in files if str(file) not in copies)


def _search_clip(video: Video, analyzer: Analyzer, progress: Progress) -> list[Evidence]:
    """The first pass, over each frame that can be read. No pixels are kept."""
    motion, evidence = Motion(), []
    threads = min(cores(), _MOST_THREADS)
    with ThreadPoolExecutor(threads) as pool, closing(analyzer.stream(video)) as results:
        begun = (
            (frame, pool.submit(possible_faces, frame.image, faces)) for frame, faces in results
        )
        with closing(ahead(begun, threads)) as searches:
            try:
                for frame, search in searches:
                    step = motion.step_to(frame.image, frame.time)
                    evidence.append(Evidence(frame.size, search.result(), step))
                    progress(share_done(video, frame))
            except InputError:
                pass  # The second pass meets the same damage, and reports it.
    return evidence


def _hidden_photo(frame: Frame, faces: Faces, style: str, places: list[Square]) -> Hidden:
    yield replace(frame, image=hide(frame.image, places, style, faces)), len(places)


def _hidden_clip(
    video: Video, analyzer: Analyzer, style: str, places: list[list[Square]]
) -> Hidden:
    plain = ((frame, None) for frame in video.frames())
    with closing(analyzer.stream(video) if style == "mesh" else plain) as results:
        for number, (frame, faces) in enumerate(results):
            if number == len(places):  # A frame that was not searched must never be written.
                raise InputError(video.path, "grew while it was read; the new part was left out")
            hidden = hide(frame.image, places[number], style, faces)
            yield replace(frame, image=hidden), len(places[number])
