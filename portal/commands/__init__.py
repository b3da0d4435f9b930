"""One module a verb of the `baybook` command, each with `run(arguments)`."""


class CommandFailed(Exception):
    """Ends the command with this message and a non-zero status."""
