"""The secrets that hidden cases are drawn from."""

import hashlib
import secrets
from collections.abc import Sequence

from chaingrade.intake.submission import File


def new_secret() -> str:
    return secrets.token_hex(16)


def digest(context: str, files: Sequence[File]) -> str:
    """A hash of the files' bytes, and of something that goes with them."""
    state = hashlib.sha256(context.encode("utf-8", "backslashreplace"))
    for file in files:
        state.update(b"\0%d\0" % len(file.data))
        state.update(file.data)
    return state.hexdigest()
