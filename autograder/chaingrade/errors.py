"""Failures that are told to the user in one line, without a traceback."""

from chaingrade.check.catalog import Message


class UserError(Exception):
    """The command, or a file that it names, needs correcting."""


class AuthorError(UserError):
    """An assignment's source is at fault. The text names the file and the cause."""


class Unreadable(Exception):
    """One submission cannot be read. The rest of the class is still graded."""

    def __init__(self, message: Message) -> None:
        super().__init__(message)
        self.message = message  # its key is in the catalog of `chaingrade.intake`
