from argparse import Namespace

from portal.commands import site


def run(arguments: Namespace) -> None:
    site.require_data()
    with site.opened():
        from portal.reports.deriving import rebuild
        from procedures.indexing import reindex_all

        print(f"Procedures indexed: {reindex_all()}")
        print(f"Orders counted: {rebuild()}")
