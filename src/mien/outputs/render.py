"""Write marked-up copies of photos and videos."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from mien.core.faces import Faces
from mien.core.frame import Frame
from mien.drawing.overlay import draw
from mien.media.inputs import Photo
from mien.media.photo import write_photo
from mien.media.video import Video
from mien.media.video_writer import VideoWriter, write_video

Renderer = Callable[[Frame, Faces], None]


@contextmanager
def renderer(media: Photo | Video, path: Path | None) -> Iterator[Renderer]:
    """Give a function to call with each frame. Without a path, or a frame, nothing is written."""
    with ExitStack() as stack:
        clips: list[VideoWriter] = []

        def render(frame: Frame, faces: Faces) -> None:
            if path is None:
                return
            marked = draw(frame.image, faces)
            if isinstance(media, Photo):
                write_photo(path, marked)
                return
            if not clips:
                clips.append(stack.enter_context(write_video(path, media.rate, sound_from=media)))
            clips[0].write(marked, frame.time)

        yield render
