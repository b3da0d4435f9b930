import json
from argparse import Namespace

from portal.commands import CommandFailed
from procedures.extract import report
from procedures.extract.packs import read_any
from procedures.extract.results import Hooks, UnreadableFile


def run(arguments: Namespace) -> None:
    try:
        manual, _ = read_any(arguments.file, arguments.file.name, Hooks())
    except UnreadableFile as error:
        raise CommandFailed(error) from error
    print(json.dumps(report.as_json(manual)) if arguments.json else report.as_text(manual))
