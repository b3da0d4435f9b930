"""The other programs of a chain of shops, each on loopback. Run as a module, it installs SeaweedFS."""

import asyncio
import json
import os
import shutil
import socket
import subprocess
import sys
import uuid
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

import boto3
import pytest
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from tests.serving import wait_until

SEAWEEDFS = Path(sys.prefix) / "seaweedfs"
SHIPPED_NGINX = Path(__file__).parents[2] / "docs/deploy/nginx.conf"
ACCESS_KEY, SECRET_KEY = "tests", "a-secret-for-tests"


def find(program, advice):
    found = shutil.which(program, path=os.pathsep.join([str(SEAWEEDFS / "bin"), os.environ["PATH"], "/usr/sbin"]))
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"NOT TESTED WITHOUT {program}: {advice}")
    return found


def free_ports(count):
    with ExitStack() as held:
        return [held.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]


@contextmanager
def _running(command, folder, stop):
    with (folder / "output.log").open("w") as output:
        process = subprocess.Popen(command, cwd=folder, stdout=output, stderr=output)

    def is_alive():
        assert process.poll() is None, (folder / "output.log").read_text()
        return True

    try:
        yield is_alive
    finally:
        stop(process)
        process.wait(30)


@dataclass
class Store:
    endpoint: str

    def __post_init__(self):
        self.client = boto3.client(
            "s3",
            "us-east-1",
            endpoint_url=self.endpoint,
            aws_access_key_id=ACCESS_KEY,
            aws_secret_access_key=SECRET_KEY,
            config=Config(retries={"total_max_attempts": 1}, proxies={}),
        )

    def new_bucket(self):
        """The variables that send Baybook's uploads to it."""
        name = uuid.uuid4().hex
        self.client.create_bucket(Bucket=name)
        return {
            "BAYBOOK_S3_ENDPOINT": self.endpoint,
            "BAYBOOK_S3_BUCKET": name,
            "BAYBOOK_S3_ACCESS_KEY": ACCESS_KEY,
            "BAYBOOK_S3_SECRET_KEY": SECRET_KEY,
        }

    def keys(self, bucket):
        listing = self.client.list_objects_v2(Bucket=bucket["BAYBOOK_S3_BUCKET"])
        return [entry["Key"] for entry in listing.get("Contents", [])]

    def takes_files(self):
        try:
            return self.client.put_object(Bucket=self.new_bucket()["BAYBOOK_S3_BUCKET"], Key="ready", Body=b"yes")
        except (BotoCoreError, ClientError):
            return False


@contextmanager
def seaweedfs(folder):
    program = find("weed", "install SeaweedFS with `python -m tests.machines.programs`.")
    keys = {"accessKey": ACCESS_KEY, "secretKey": SECRET_KEY}
    identity = {"name": "tests", "credentials": [keys], "actions": ["Admin"]}
    (folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
    names = [f"{part}.port{kind}" for part in ("master", "volume", "filer", "s3") for kind in ("", ".grpc")]
    ports = dict(zip(names, free_ports(len(names)), strict=True))
    command = [program, "server", "-dir=.", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false"]
    command += ["-s3", "-s3.config=s3.json", "-s3.port.iceberg=0", "-s3.localSocket=s3.sock"]
    command += ["-filer.localSocket=filer.sock", "-volume.max=500", "-master.volumeSizeLimitMB=100"]
    command += ["-master.electionTimeout=1s", *(f"-{name}={port}" for name, port in ports.items())]
    with _running(command, folder, subprocess.Popen.kill) as is_alive:
        store = Store(f"http://127.0.0.1:{ports['s3.port']}")
        wait_until(lambda: is_alive() and store.takes_files())
        yield store


@dataclass
class Proxy:
    port: int
    plain_port: int
    log: Path

    def answered_by(self, method, path_part):
        """The port of the server that answered each such request, in order."""
        requests = (line.split(" ", 2) for line in self.log.read_text().splitlines())
        return [int(tried.split(":")[-1]) for verb, path, tried in requests if verb == method and path_part in path]


@contextmanager
def nginx(folder, host, server_ports):
    """The shipped configuration, with only what a shop would change in it: the name, certificate and addresses."""
    program = find("nginx", "install nginx.")
    certificate = ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-days", "1", "-subj", f"/CN={host}"]
    certificate += ["-keyout", "privkey.pem", "-out", "fullchain.pem"]
    subprocess.run([find("openssl", "install it."), *certificate], cwd=folder, check=True, capture_output=True)
    proxy = Proxy(*free_ports(2), folder / "access.log")
    site = SHIPPED_NGINX.read_text()
    for shipped, ours in {
        "server 127.0.0.1:8000;": "".join(f"server 127.0.0.1:{port};" for port in server_ports),
        "listen 80;": f"listen 127.0.0.1:{proxy.plain_port};",
        "listen 443 ": f"listen 127.0.0.1:{proxy.port} ",
        "baybook.example.com": host,
        "/etc/ssl/baybook/": "",
    }.items():
        assert shipped in site
        site = site.replace(shipped, ours)
    # One process, as whoever runs the tests, with nothing outside the folder.
    (folder / "nginx.conf").write_text(f"""
        daemon off; master_process off; pid nginx.pid; events {{}}
        http {{
            {"".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))}
            log_format servers '$request_method $uri $upstream_addr';
            access_log access.log servers;
            {site}
        }}
    """)
    command = [program, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]
    with _running(command, folder, subprocess.Popen.terminate) as is_alive:
        wait_until(lambda: is_alive() and (folder / "nginx.pid").exists())
        yield proxy


async def _install_seaweedfs():
    import rattler

    records = await rattler.solve(["conda-forge"], ["seaweedfs 4.*"], virtual_packages=rattler.VirtualPackage.detect())
    await rattler.install(records, SEAWEEDFS, show_progress=False)


if __name__ == "__main__" and not (SEAWEEDFS / "bin/weed").exists():
    asyncio.run(_install_seaweedfs())
