from argparse import Namespace

from portal.commands import site


def run(arguments: Namespace) -> None:
    site.require_data()
    with site.opened():
        from portal.reports.rollups import rebuild
        from procedures.indexes.rebuild import reindex_all

        print(f"Procedures indexed: {reindex_all()}")
        print(f"Orders counted: {rebuild()}")
