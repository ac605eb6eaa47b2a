"""The `pavane` command."""

import signal
import sys

from ._native import command


def main() -> int:
    """Runs the command line, and returns the exit code."""
    # Python's own handler would hold Ctrl-C back until the command ended.
    if signal.getsignal(signal.SIGINT) is not signal.SIG_IGN:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return command(["pavane", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
