"""Rotates a private cluster's log, and stops the cluster if its last user was killed and so could not."""

import sys
import time
from pathlib import Path

from portal.postgres.cluster import Cluster
from portal.postgres.log import rotate_log


def keep(cluster: Cluster) -> None:
    # Not by waiting on the users' lock: the last user would take us for another, and leave before the server stopped.
    while not cluster.stop_if_unused():
        rotate_log(cluster.log)
        time.sleep(1)


if __name__ == "__main__":
    keep(Cluster(Path(sys.argv[1]), install_folder=Path()))
