"""A run and its history as one JSON file. It holds data only, and a checksum that shows any damage."""

import hashlib
import json
import os
import zlib
from pathlib import Path
from typing import Any

from tdtui.errors import BadInput, Failure
from tdtui.files import writing
from tdtui.runs.packing import Packer, Unpacker
from tdtui.runs.timeline import Timeline

FORMAT, VERSION = "tdtui run", 1
LARGEST_FILE = 256_000_000
CHECKPOINT_BYTES = 2_000_000  # more would only make the first jumps after opening a little quicker


def checksum(body: Any) -> str:
    return hashlib.sha256(json.dumps(body, sort_keys=True, separators=(",", ":"), allow_nan=False).encode()).hexdigest()


def save(timeline: Timeline, path: Path, mode: int = 0o666) -> None:
    packer = Packer()
    body = {"present": packer.checkpoint(timeline.checkpoint())}
    body["history"] = packer.history(timeline.history, CHECKPOINT_BYTES, timeline.tick)
    body |= packer.shared()
    text = json.dumps({"format": FORMAT, "version": VERSION, "sha256": checksum(body), "run": body})
    if len(text) > LARGEST_FILE:
        raise Failure(f"this run is too large to save: the limit is {LARGEST_FILE // 10**6} MB")
    with writing(path, mode) as stream:
        stream.write(text)


def load(path: Path) -> Timeline:
    try:
        if path.exists() and not path.is_file():
            raise BadInput(f"{path} is not a file")
        if path.stat().st_size > LARGEST_FILE:
            raise BadInput(f"{path} is too large for a saved run: the limit is {LARGEST_FILE // 10**6} MB")
        document = json.loads(path.read_bytes())
    except OSError as error:
        raise BadInput(f"cannot read {path}: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise BadInput(f"{path} is damaged, or is not a saved run: it is not JSON ({str(error)[:80]})") from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise BadInput(f"{path} is not a saved run: make one with `f` on the screen, or with `tdtui train --save`")
    version = document.get("version")
    if isinstance(version, int) and version > VERSION:
        raise BadInput(f"{path} is in format {version}, from a newer tdtui; this one reads up to {VERSION}: upgrade it")
    try:
        body = document["run"]
        if version != VERSION or checksum(body) != document["sha256"]:
            raise ValueError("it has changed since it was saved")
        unpacker = Unpacker(body)
        return Timeline.resume(unpacker.checkpoint(body["present"]), unpacker.history(body["history"]))
    except (ValueError, LookupError, TypeError, AttributeError, zlib.error, BadInput) as error:
        raise BadInput(f"{path} is damaged: {str(error)[:100]}") from None


def last_run_path() -> Path:
    return Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local" / "state") / "tdtui" / "last-run.json"


def save_last_run(timeline: Timeline) -> None:
    path = last_run_path()
    try:
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    except OSError as error:
        raise Failure(f"cannot write {path}: {error.strerror}") from None
    save(timeline, path, mode=0o600)
