from argparse import Namespace

from portal.commands import site


def run(arguments: Namespace) -> None:
    site.require_data()
    with site.opened():
        from portal.accounts.audit import log_command
        from portal.backups.losses import dismiss, find_lost, still_dismissed

        lost = find_lost()
        undismissed = lost - still_dismissed(lost)
        for name in sorted(lost):
            print(name if name in undismissed else f"{name} (dismissed)")
        if not lost:
            print("No upload is lost.")
        elif undismissed and arguments.dismiss:
            dismiss(undismissed)
            log_command("Dismissed lost uploads", f"{len(undismissed):,} in all", ", ".join(sorted(undismissed)))
            print("Dismissed. From the next backup on, older ones that hold them can be replaced or deleted.")
        elif undismissed:
            print("An earlier backup may hold them. If they are lost for good, run this again with --dismiss.")
