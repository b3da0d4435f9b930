"""Stops a private cluster whose last user was killed, and so could not stop it itself."""

import sys
from pathlib import Path

from portal.database import locks
from portal.database.cluster import Cluster


def keep(cluster: Cluster) -> None:
    while True:
        with locks.exclusively(cluster.users_lock):
            pass
        if cluster.stop_if_unused():
            return


if __name__ == "__main__":
    keep(Cluster(Path(sys.argv[1]), install_folder=Path()))
