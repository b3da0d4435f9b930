import sys
from argparse import Namespace

import django

from portal import environment
from portal.commands import site


def run(arguments: Namespace) -> None:
    if not arguments.check:
        environment.prepare_data_folder()
    django.setup()
    from portal.backups import archive
    from portal.backups.restore import check_fit, keeps_key, restore

    # The whole file is checked before a database is started, let alone touched.
    with archive.reading(arguments.file) as backup:
        manifest = backup.manifest
        check_fit(manifest)
        for name in manifest.missing_uploads:
            print(f"Lost before this backup was taken, and so not in it: {name}", file=sys.stderr)
        if arguments.check:
            print(f"{arguments.file} is whole ({manifest.summary}).")
            return
        with site.connected():
            restore(backup, overwrite=arguments.overwrite)
    print(f"Restored {arguments.file} ({manifest.summary}).")
    if not keeps_key(manifest):
        advice = "Everyone must sign in again, unless BAYBOOK_SECRET_KEY is set to the earlier key."
        print(f"The secret key here is not the one that the backup was made with. {advice}", file=sys.stderr)
