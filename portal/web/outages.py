"""Tell a full disk and an unreachable database from a fault in Baybook, so that people are told which it is."""

import errno
from collections.abc import Iterator
from dataclasses import dataclass

import psycopg
from django.db import connection

from portal import postgres

# Postgres's codes for a lost connection, a server that is stopping or starting, and too many connections.
_UNREACHABLE = ("08", "57P", "53300")


@dataclass(frozen=True)
class Outage:
    status: int
    code: str
    heading: str
    advice: str

    def __str__(self) -> str:
        return f"{self.heading}. {self.advice}"


DISK_FULL = Outage(
    507,
    "disk-full",
    "The server's disk is full",
    "Count what you just sent as not saved. Earlier work is safe. Ask an admin to make room, then try again.",
)
NO_DATABASE = Outage(
    503,
    "database-unreachable",
    "The database does not answer",
    "Count what you just sent as not saved. Earlier work is safe. Try again in a moment; if it lasts, tell an admin.",
)
OWN_FAULT = Outage(
    500,
    "server-error",
    "Something went wrong",
    "The server could not finish that. Try again. If it keeps happening, tell an admin: the log has the cause.",
)


def outage_behind(error: BaseException | None) -> Outage | None:
    causes = list(_causes(error))
    if any(map(_is_disk_full, causes)):
        return DISK_FULL
    # The API's serialiser keeps only the words of an error that it meets, so the connection is asked as well.
    if any(map(_is_unreachable, causes)) or (connection.connection is not None and connection.connection.broken):
        cluster = postgres.private_cluster()
        return DISK_FULL if cluster and cluster.lacks_room() else NO_DATABASE
    return None


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    seen = []
    while error and error not in seen:
        seen.append(error)
        yield error
        error = error.__cause__ or error.__context__


def _is_disk_full(error: BaseException) -> bool:
    is_full = isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)
    return is_full or isinstance(error, psycopg.errors.DiskFull)


def _is_unreachable(error: BaseException) -> bool:
    # An error with no code never came from the server.
    return isinstance(error, psycopg.OperationalError) and (error.sqlstate or "08").startswith(_UNREACHABLE)
