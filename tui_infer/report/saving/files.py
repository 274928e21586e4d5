"""Writing a user's file, whole or not at all."""

import os
from pathlib import Path


def write_whole(path: Path, content: bytes, mode: int) -> None:
    """A new file takes the old one's name once it is complete, so the old one's other names and readers get nothing."""
    if path.exists():
        os.close(os.open(path, os.O_WRONLY))  # renaming alone would override the old file's protection
    draft = path.with_name(f".tui-infer-{os.urandom(8).hex()}")
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
