import json
from argparse import Namespace

from portal.commands import CommandFailed
from procedures.importers import report
from procedures.importers.manuals import read_manual
from procedures.importers.results import UnreadableFile


def run(arguments: Namespace) -> None:
    try:
        manual = read_manual(arguments.file, arguments.file.name)
    except UnreadableFile as error:
        raise CommandFailed(error) from error
    print(json.dumps(report.as_json(manual)) if arguments.json else report.as_text(manual))
