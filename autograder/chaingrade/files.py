"""Reading text as people save it, and writing files whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

ENCODINGS = ["utf_8", "cp949", "cp1252", "utf_16"]


def decode(data: bytes, *more: str) -> str | None:
    """The text in `data`, or None if it is not text in any of ENCODINGS or `more`."""
    from charset_normalizer import from_bytes  # slow to import, and notebooks do not need it

    match = from_bytes(data, cp_isolation=[*ENCODINGS, *more], threshold=1.0).best()
    return None if match is None else str(match)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path to write. It takes the place of `path` only if the block succeeds."""
    partial = path.with_name(f".{path.name}.partial")
    try:
        yield partial
        os.replace(partial, path)
    except BaseException:
        partial.unlink(missing_ok=True)
        raise


def write_text(path: Path, text: str) -> None:
    with replacing(path) as partial:
        partial.write_bytes(text.encode("utf-8", "replace"))
