"""Each has the message that the command would print."""


class Error(Exception):
    """Any failure of Wriggle's."""


class BadInput(Error):
    """A scene, file or argument was refused: the command's exit status 2."""


class Diverged(Error):
    """The simulation diverged, or a plugin failed in mid-run: the command's exit status 3."""
