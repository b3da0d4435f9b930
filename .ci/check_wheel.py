"""Build the wheel, install it in a new environment, and use the demo from outside the checkout."""

import os
import re
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
import zipfile
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[1]


def install(scratch: Path) -> Path:
    subprocess.run([sys.executable, "-m", "build", "-q", "--wheel", "-o", scratch, CHECKOUT], check=True)
    (wheel,) = scratch.glob("*.whl")
    top_level = {name.partition("/")[0] for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name}
    assert top_level == {"portal", "procedures"}, top_level
    subprocess.run([sys.executable, "-m", "venv", scratch / "venv"], check=True)
    subprocess.run([scratch / "venv/bin/pip", "install", "-q", "-c", CHECKOUT / "requirements.txt", wheel], check=True)
    return scratch / "venv/bin/baybook"


def fetch(url: str) -> str:
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url, timeout=30) as reply:
        return reply.read().decode()


def use(base: str, server: subprocess.Popen[bytes]) -> None:
    deadline = time.monotonic() + 300
    while True:
        try:
            fetch(f"{base}/healthz")
            break
        except OSError:
            assert server.poll() is None and time.monotonic() < deadline, "the portal did not start"
            time.sleep(0.3)
    page = fetch(f"{base}/sign-in/")
    assert 'value="technician"' in page, "the demo was not stocked"
    assets = re.findall(r'"(/static/[^"]+)"', page)
    assert assets and all(fetch(base + asset) for asset in assets)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
        free.close()
        command = [install(Path(folder)), "serve", "--demo", "--port", str(port)]
        with subprocess.Popen(command, cwd=folder, env=os.environ | {"BAYBOOK_DATA": f"{folder}/data"}) as server:
            try:
                use(f"http://127.0.0.1:{port}", server)
            finally:
                server.terminate()
    print("The installed wheel serves the demo.")


if __name__ == "__main__":
    main()
