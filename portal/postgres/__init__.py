"""Postgres for one command: the server that DATABASE_URL names, or a private cluster in the data folder."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

import psycopg
from psycopg import sql
from psycopg.conninfo import conninfo_to_dict

from portal import environment
from portal.environment import CannotStart
from portal.postgres.cluster import SUPERUSER, Cluster


def private_cluster() -> Cluster | None:
    if os.environ.get("DATABASE_URL"):
        return None
    return Cluster(environment.data_folder() / "postgres", environment.root_folder() / "programs")


def connection_parameters() -> dict[str, Any]:
    if cluster := private_cluster():
        return {"host": str(cluster.socket_folder), "port": cluster.PORT, "user": SUPERUSER, "dbname": "baybook"}
    named = _named_server()
    return named | {"dbname": f"{named['dbname']}_demo"} if environment.is_demo() else named


@contextmanager
def running() -> Iterator[None]:
    """The database is there for the length of the block. A private cluster stops when its last user leaves."""
    environment.prepare_data_folder()
    cluster = private_cluster()
    with cluster.in_use() if cluster else nullcontext():
        wanted = connection_parameters()
        try:
            if cluster or environment.is_demo():
                _create_database(wanted | {"dbname": "postgres"} if cluster else _named_server(), wanted["dbname"])
            psycopg.connect(**wanted).close()
        except psycopg.Error as error:
            cause = "the disk is full." if cluster and cluster.lacks_room() else error
            raise CannotStart(f'Cannot use the database "{wanted["dbname"]}": {cause}') from error
        yield


def _named_server() -> dict[str, Any]:
    try:
        parameters = conninfo_to_dict(os.environ["DATABASE_URL"])
    except psycopg.Error:
        parameters = {}
    if not parameters.get("dbname"):
        # The URL may hold a password, so it is not repeated.
        raise CannotStart("DATABASE_URL must look like postgres://user:password@host:5432/database.")
    return {"connect_timeout": 10, **parameters}


def _create_database(through: dict[str, Any], name: str) -> None:
    with psycopg.connect(**through, autocommit=True) as connection:
        # Two commands that start together would both find it missing.
        connection.execute("SELECT pg_advisory_lock(hashtext('baybook create database'))")
        if not connection.execute("SELECT 1 FROM pg_database WHERE datname = %s", [name]).fetchone():
            connection.execute(sql.SQL("CREATE DATABASE {}").format(sql.Identifier(name)))
