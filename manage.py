#!/usr/bin/env python
"""Django's own commands, with the database started for them. Add --demo to work on the demo's data."""

import sys
from contextlib import nullcontext

from portal import environment, postgres
from portal.commands import CommandFailed, site
from procedures.refusals import Refused

NEED_NO_DATABASE = {"help", "--help", "-h", "version", "--version", "collectstatic", "findstatic", "startapp"}
NEED_DATA = {"changepassword", "dumpdata"}
ONLY_LOOKING = {"--plan", "--check", "--help", "-h"}


def back_up_before_migrating() -> None:
    import django

    django.setup()
    from portal.backups.upgrade import back_up_if_upgrading
    from procedures.locks import wait_for_lock

    with wait_for_lock("migrate"):
        back_up_if_upgrading()


def main() -> None:
    arguments = [argument for argument in sys.argv if argument != "--demo"]
    command = arguments[1] if len(arguments) > 1 else "help"
    if command == "test":
        import pytest

        sys.exit(pytest.main(arguments[2:]))
    environment.select(demo="--demo" in sys.argv)
    try:
        if command in NEED_DATA:
            site.require_data()
        with nullcontext() if command in NEED_NO_DATABASE else postgres.running():
            from django.core.management import execute_from_command_line

            if command == "migrate" and ONLY_LOOKING.isdisjoint(arguments):
                back_up_before_migrating()
            execute_from_command_line(arguments)
    except (CommandFailed, environment.CannotStart, Refused) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
