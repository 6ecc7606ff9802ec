"""`python -m wriggle`, and a wheel's `wriggle` command: hands over to the program."""

import os
import sys

from . import _core


def main() -> None:
    os.execv(_core.program(), ["wriggle", *sys.argv[1:]])


if __name__ == "__main__":
    main()
