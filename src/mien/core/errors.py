"""The errors that mien raises on purpose. Each message is fit to show to a user as it is."""

from os import PathLike


class MienError(Exception):
    """The base of every error that has a cause outside mien."""


class SettingsError(MienError, ValueError):
    """A setting or an argument has a value that mien cannot use."""


class ModelError(MienError):
    """A network could not be fetched, or its file is damaged."""


class FileError(MienError):
    """Something is wrong with one file. The message is its path, then the cause."""

    def __init__(self, path: str | PathLike[str], cause: str) -> None:
        super().__init__(path, cause)
        self.path = path
        self.cause = cause

    def __str__(self) -> str:
        return f"{self.path}: {self.cause}"


class InputError(FileError):
    """A photo, video or folder could not be read, or only in part."""


class OutputError(FileError):
    """A result could not be written."""


def cause_of(error: Exception) -> str:
    """What a system or library error says, without its number and path."""
    return getattr(error, "strerror", None) or str(error)


def first_line(error: Exception) -> str:
    """The gist of a library's long message."""
    return str(error).strip().partition("\n")[0]
