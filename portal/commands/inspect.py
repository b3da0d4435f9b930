import json
from argparse import Namespace

from portal.commands import CommandFailed
from procedures.importers import report
from procedures.importers.results import Hooks, UnreadableFile
from procedures.packs import read_any


def run(arguments: Namespace) -> None:
    try:
        manual, _ = read_any(arguments.file, arguments.file.name, Hooks())
    except UnreadableFile as error:
        raise CommandFailed(error) from error
    print(json.dumps(report.as_json(manual)) if arguments.json else report.as_text(manual))
