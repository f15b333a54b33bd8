"""Writing files so that a failure never leaves half of one, or harms the one that was there."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from tdtui.errors import Failure


def path_in(text: str) -> Path:
    return Path(os.path.expanduser(text))  # noqa: PTH111 (the Path method raises for an unknown ~user)


@contextmanager
def writing(path: Path, mode: int = 0o666) -> Iterator[TextIO]:
    """Open a draft beside `path`, and put it in place only once it is whole."""
    try:
        if path.exists() and not path.is_file():  # a pipe or a device must not be replaced
            with path.open("w", encoding="utf-8", newline="") as stream:
                yield stream
            return
        target = path.resolve()
        draft = target.with_name(f".tdtui-{secrets.token_hex(6)}")
        descriptor = os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode)
        try:
            with os.fdopen(descriptor, "w", encoding="utf-8", newline="") as stream:
                yield stream
                stream.flush()
                os.fsync(descriptor)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise Failure(f"cannot write {path}: {error.strerror}") from error
