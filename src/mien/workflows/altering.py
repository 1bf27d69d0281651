"""Rewrite a photo or a clip, frame by frame."""

import os
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from mien.core.atomic import InputGuard
from mien.core.errors import InputError
from mien.core.frame import Frame
from mien.effects.effect import Effect
from mien.media.inputs import Photo, open_media
from mien.media.photo import pages_in
from mien.media.video import Video
from mien.outputs.copies import Copy, check_copy_path
from mien.pipeline.analyzer import Analyzer
from mien.pipeline.threads import ahead
from mien.workflows.material import check_outputs

Progress = Callable[[float], None]
"""Hears the share of a job that is done, from 0 to 1."""

_HELD_SECONDS = 0.25


@dataclass
class Altered:
    """What was written. With a `problem`, only a part of the source could be done."""

    output: Path
    frames: int = 0
    frames_with_face: int = 0
    most_faces: int = 0  # In one frame.
    has_sound: bool = False
    problem: InputError | None = None


def alter(
    source: str | os.PathLike[str],
    output: str | os.PathLike[str],
    effect: Effect,
    analyzer: Analyzer,
    *,
    note: str,
    needs_face: bool = True,
    progress: Progress | None = None,
) -> Altered:
    """Write an upright copy with the effect on each frame. A clip keeps its timing and its sound.

    `note` says what was altered, and is the copy's only metadata. With `needs_face`, a source
    without any face is an `InputError`, and nothing is written.
    """
    media = open_to_alter(source, Path(output))
    InputGuard(analyzer.settings.files).check(Path(output))

    def frames() -> Generator[tuple[Frame, int], None, None]:
        with closing(analyzer.stream(media)) as results:
            for frame, faces in results:
                yield replace(frame, image=effect(frame.image, faces)), len(faces)

    return rewrite(
        media, Path(output), frames(), note=note, needs_face=needs_face, progress=progress
    )


def open_to_alter(source: str | os.PathLike[str], output: Path) -> Photo | Video:
    """The source, once it is certain that `output` can take its copy."""
    media = open_media(source)
    check_outputs([output], [source], {})
    check_copy_path(media, output)
    return media


def rewrite(
    media: Photo | Video,
    output: Path,
    frames: Generator[tuple[Frame, int], None, None],
    *,
    note: str,
    needs_face: bool = True,
    sound: bool = True,
    progress: Progress | None = None,
) -> Altered:
    """Write a source's altered frames, each of which comes with its number of faces."""
    done, no_face = Altered(output), f"no face was found in it, so {output} was not written"
    with Copy(media, output, note, sound) as copy, closing(ahead(frames, 2)) as results:
        try:
            for frame, faces in results:
                if needs_face and not faces and isinstance(media, Photo):
                    raise InputError(media.path, no_face)
                copy.write(frame.image, frame.time)
                done.frames += 1
                done.frames_with_face += faces > 0
                done.most_faces = max(done.most_faces, faces)
                if progress:
                    progress(share_done(media, frame))
            if isinstance(media, Video):
                # A last frame may be held for long, and the sound may outlast the picture.
                end = media.duration - max(float(media.origin), 0) - 1 / media.rate
                if end - frame.time > _HELD_SECONDS:
                    copy.write(frame.image, end)
            elif (pages := pages_in(media.path)) > 1:
                raise InputError(media.path, f"has {pages} pages or frames; the copy has the first")
        except InputError as problem:
            if not done.frames or (needs_face and not done.most_faces):
                raise
            done.problem = problem
        if needs_face and not done.most_faces:
            raise InputError(media.path, no_face)
    done.has_sound = copy.has_sound
    return done


def share_done(media: Photo | Video, frame: Frame) -> float:
    """How far into its source a frame lies, from 0 to 1."""
    return (
        1.0 if isinstance(media, Photo) else min(frame.time / (media.duration or float("inf")), 1)
    )
