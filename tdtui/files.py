"""Where a file may be written, and writing it so that a failure never leaves half of it or harms the old one."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple, TextIO

from tdtui.errors import BadInput, Failure

DRAFT_PREFIX = ".tdtui-"
STDOUT = 1


class FileKind(NamedTuple):
    name: str
    suffixes: tuple[str, ...]  # the usual one first


RUN_FILE = FileKind("a saved run", (".json",))
LOG_FILE = FileKind("a log", (".csv", ".tsv"))
TABLE_FILE = FileKind("a table", (".csv", ".tsv"))
PICTURE_FILE = FileKind("a picture", (".svg",))
MAP_FILE = FileKind("a map", (".toml",))

# A saved run opens under any name, so only the extension of some other format is refused for it.
OTHER_FORMATS = {
    *(".txt", ".md", ".csv", ".tsv", ".toml", ".yaml", ".yml", ".xml", ".html", ".py", ".ipynb", ".tex", ".log"),
    *(".svg", ".png", ".jpg", ".jpeg", ".gif", ".pdf", ".mp4", ".xls", ".xlsx", ".docx", ".pptx"),
    *(".zip", ".gz", ".tar", ".npy", ".npz", ".pkl", ".pickle", ".pt", ".h5", ".mat"),
}


def path_in(text: str) -> Path:
    return Path(os.path.expanduser(text))  # noqa: PTH111 (the Path method raises for an unknown ~user)


def state_folder() -> Path:
    """Where tdtui keeps its own files. The XDG specification says to ignore a relative XDG_STATE_HOME."""
    base = Path(os.environ.get("XDG_STATE_HOME", ""))
    if not base.is_absolute():
        base = Path.home() / ".local" / "state"
    return base / "tdtui"


def make_private_folder(folder: Path) -> None:
    """Make the folder and any missing parents, for this user alone."""
    try:
        for each in (*reversed(folder.parents), folder):
            if not each.is_dir():
                each.mkdir(mode=0o700, exist_ok=True)
    except OSError as error:
        raise Failure(f"cannot make the folder {folder}: {error.strerror}") from None


def with_usual_suffix(path: Path, kind: FileKind) -> Path:
    """Complete a name that was typed without an extension."""
    if path.suffix or not path.name:
        return path
    return path.with_name(path.name + kind.suffixes[0])


def separator_for(path: Path) -> str:
    return "\t" if path.suffix.lower() == ".tsv" else ","


def check_destination(path: Path, kind: FileKind | None = None) -> bool:
    """Refuse a path that cannot or should not be written. Return whether writing would replace a file.

    Every writer calls this before it does any work, and asks the user before it replaces anything.
    """
    try:
        if path.is_dir():
            raise BadInput(f"cannot write {path}: it is a folder, so add a file's name")
        if _is_stream(path):
            return False
        if kind:
            _check_suffix(path, kind)
        folder = path.resolve().parent
        if not (folder.is_dir() and os.access(folder, os.W_OK)):
            raise Failure(f"cannot write {path}: its folder is missing or read-only")
        if not path.exists():
            return False
        # The mode is looked at too, because `access` always says yes to root.
        if not (os.access(path, os.W_OK) and path.stat().st_mode & 0o222):
            raise BadInput(f"cannot write {path}: it is read-only, so choose another name")
    except OSError as error:
        raise Failure(f"cannot write {path}: {error.strerror}") from None
    except (ValueError, RuntimeError) as error:  # a NUL in the name, or a link that leads to itself
        raise BadInput(f"cannot write {path}: {error}") from None
    return True


def _check_suffix(path: Path, kind: FileKind) -> None:
    suffix = path.suffix.lower()
    if not suffix or suffix in kind.suffixes:
        return
    if kind == RUN_FILE and suffix not in OTHER_FORMATS:
        return
    choices = " or ".join(kind.suffixes)
    raise BadInput(f"cannot write {path}: {kind.name} is written as {choices}, not {suffix}, so change the extension")


def _is_stream(path: Path) -> bool:
    """A pipe, a device or standard output is written into. Only an ordinary file is replaced."""
    return path.exists() and (not path.is_file() or _is_stdout(path))


def _is_stdout(path: Path) -> bool:
    return os.path.samestat(path.stat(), os.fstat(STDOUT))


@contextmanager
def writing(path: Path, mode: int = 0o666, replace: bool = True) -> Iterator[TextIO]:
    """Open a draft beside `path`, and put it in place only once it is whole.

    `mode` is for a new file: one that is replaced keeps its own. Without `replace`, the draft is dropped if the
    file exists by then, so of several processes that race to make it, the first wins.
    """
    check_destination(path)
    try:
        if _is_stream(path):
            place = os.dup(STDOUT) if _is_stdout(path) else path
            with open(place, "w", encoding="utf-8", newline="") as stream:  # noqa: PTH123 (it may be a descriptor)
                yield stream
            return
        target = path.resolve()
        draft = target.with_name(DRAFT_PREFIX + os.urandom(6).hex())
        descriptor = os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode)
        try:
            with os.fdopen(descriptor, "w", encoding="utf-8", newline="") as stream:
                _copy_permissions(target, draft)
                yield stream
                stream.flush()
                os.fsync(descriptor)
            if replace:
                draft.replace(target)
            else:
                with suppress(FileExistsError):
                    target.hardlink_to(draft)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise Failure(f"cannot write {path}: {error.strerror}") from error


def _copy_permissions(old: Path, new: Path) -> None:
    try:
        status = old.stat()
    except FileNotFoundError:
        return
    if hasattr(os, "chown"):
        with suppress(OSError):  # only a member of the group may keep the group, and only root another owner
            os.chown(new, -1, status.st_gid)
            os.chown(new, status.st_uid, -1)
    with suppress(PermissionError):  # some file systems have no modes
        new.chmod(stat.S_IMODE(status.st_mode))


def write_text(path: Path, text: str, mode: int = 0o666) -> None:
    with writing(path, mode) as stream:
        stream.write(text)
