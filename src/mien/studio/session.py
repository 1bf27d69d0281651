"""What lasts while tabs come and go: the analyzer, the source, and the holds that are asked for."""

from collections import deque
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from mien.core.errors import MienError, SettingsError
from mien.core.faces import Faces
from mien.core.schemes import CONTOURS, IRIS_CENTRES
from mien.pipeline.analyzer import Analyzer
from mien.studio import messages
from mien.studio.playback import Playback
from mien.workflows.holds import Hold

Reply = dict[str, Any] | bytes


class Session:
    """The part that both pages share. One thread at a time may call it."""

    page: str

    def __init__(self, analyzer: Analyzer) -> None:
        self.analyzer = analyzer
        self.playback: Playback | None = None
        self.holds: deque[Hold] = deque()
        self.commands: dict[str, Callable[[str], object]] = {
            "camera": lambda _: self.change_source(None),
            "cancel": lambda _: self.holds.clear(),
        }
        self._replies: list[Reply] = []
        self._state_sent: dict[str, Any] = {}

    def arrive(self) -> list[Reply]:
        """The first messages for a tab."""
        self._state_sent = {}
        mirror = self.analyzer.settings.mirror
        hello = {"contours": CONTOURS, "irises": IRIS_CENTRES, "mirror": mirror}
        return [{"hello": hello}, *self._taken_replies()]

    def receive(self, message: str | bytes) -> list[Reply]:
        """Act on a frame or a command. Gives the messages to send back."""
        try:
            if isinstance(message, bytes):
                self._frame(message)
            else:
                name, text = messages.read_command(message)
                if name not in self.commands:
                    raise SettingsError(f"there is no command {name!r:.40}")
                self.commands[name](text)
        except MienError as error:
            if isinstance(message, bytes):  # Such as a full disk, which the next hold would meet.
                self.holds.clear()
            self._replies.append({"problem": str(error)})
        return self._taken_replies()

    def open_file(self, path: Path, name: str) -> bool:
        """Show a copy of a file, which is deleted afterwards. Gives whether it is a photo."""
        playback = Playback(path, name)
        self.change_source(playback)
        return playback.is_still

    def change_source(self, playback: Playback | None) -> None:
        """None is the page's camera."""
        self.holds.clear()
        self.end_of_source()
        if self.playback:
            self.playback.close()
        self.playback = playback
        self.start_afresh()

    def leave(self) -> None:
        """The tab has gone. The next one hears what came of that."""
        try:
            self.change_source(None)
        except MienError as error:
            self._replies.append({"problem": str(error)})

    def close(self) -> None:
        """Put every file in place."""
        self.change_source(None)

    def tell(self, news: str) -> None:
        """Say something to the user. If no tab is open, the next one gets it."""
        if news:
            self._replies.append({"news": news})

    def ask_for(self, *holds: Hold) -> None:
        """Begin these holds, in place of any that are running."""
        self.holds = deque(holds)

    def need_motion(self) -> None:
        """Refuse a job that takes many different frames, if a photo is being shown."""
        if self.playback and self.playback.is_still:
            raise SettingsError("this takes the camera or a clip, not a photo")

    def state(self) -> dict[str, Any]:
        """All that the page shows besides the frame. It is sent whenever it changes."""
        return {"holding": bool(self.holds)}

    def downloads(self) -> list[Path]:
        """The files that the page may fetch."""
        return []

    def use(self, faces: Faces) -> None:
        """Each frame's faces come here."""

    def altered(self, image: np.ndarray, faces: Faces) -> np.ndarray | None:
        """The picture to show in place of a frame, if there is one."""
        return None

    def end_of_source(self) -> None:
        """The camera, the photo or the clip has given its last frame."""

    def start_afresh(self) -> None:
        """The next frame will not follow the last one, in time or in its faces' ids."""
        self.analyzer.reset()

    def _frame(self, message: bytes) -> None:
        """The page asks for no frame until the last is answered, so each gets an answer."""
        answer: Reply = {"skipped": True}
        try:
            if self.playback is None:
                if message:
                    answer = self._look(*messages.read_frame(message))
            elif not message:  # Pixels may have been on their way when the file was dropped.
                answer = self._play(self.playback)
        finally:
            self._replies.append(answer)

    def _play(self, playback: Playback) -> bytes:
        if playback.has_ended and not playback.is_still:
            playback.rewind()
            self.start_afresh()
        frame = playback.next()
        answer = self._look(frame.image, None if playback.is_still else frame.time, True)
        if playback.has_ended:
            self.end_of_source()
            if playback.damage:
                self._replies.append({"problem": str(playback.damage)})
        return answer

    def _look(self, image: np.ndarray, time: float | None, send_picture: bool = False) -> bytes:
        """Every frame takes this path, whatever its source."""
        faces = self.analyzer.process(image, time)
        self.use(faces)
        if self.holds:
            self.holds[0].offer(image, faces)
            if self.holds[0].is_full:
                hold = self.holds.popleft()
                self.tell(hold.finish(hold.samples))
        progress = self.holds[0].progress() if self.holds else None
        if (altered := self.altered(image, faces)) is not None:
            return messages.answer(faces, progress, altered, marks=False)
        return messages.answer(faces, progress, image if send_picture else None)

    def _taken_replies(self) -> list[Reply]:
        replies, self._replies = self._replies, []
        if (state := self.state()) != self._state_sent:
            self._state_sent = state
            replies.append({"state": state})
        return replies
