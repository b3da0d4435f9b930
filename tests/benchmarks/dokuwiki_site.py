"""Debian's DokuWiki on php-fpm with opcache behind nginx, as a closed wiki with settings and data of its own."""

import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote_plus

from tests.benchmarks import pages
from tests.benchmarks.load import Browser
from tests.benchmarks.peer_process import listening
from tests.serving import free_port

CODE = Path("/usr/share/dokuwiki")
PACKAGES = "dokuwiki nginx-light php-fpm php-cli php-mbstring php-xml"
PASSWORD = "a long test phrase"
FOLDERS = "attic cache index locks log media media_attic media_meta meta pages tmp"

SETTINGS = """<?php
$conf['savedir'] = '{folder}/data';
$conf['useacl'] = 1;
$conf['dnslookups'] = 0;
"""
FPM = """[global]
error_log = {folder}/fpm-errors.log
[wiki]
listen = {folder}/fpm.sock
pm = static
pm.max_children = {workers}
"""
NGINX = """daemon off;
{account}
worker_processes {workers};
pid {folder}/nginx.pid;
events {{}}
http {{
  access_log off;
  client_body_temp_path {folder}/spool; fastcgi_temp_path {folder}/spool; proxy_temp_path {folder}/spool;
  scgi_temp_path {folder}/spool; uwsgi_temp_path {folder}/spool;
  server {{
    listen 127.0.0.1:{port};
    root {code};
    location = /doku.php {{
      include /etc/nginx/fastcgi.conf;
      fastcgi_buffers 32 8k;
      fastcgi_pass unix:{folder}/fpm.sock;
    }}
  }}
}}
"""


class DokuWiki:
    name = "DokuWiki"

    def __init__(self, port, roots):
        self.port, self.roots, self.browsers = port, roots, []

    async def sign_in(self, people):
        for number in range(people):
            browser = Browser(self.port)
            await browser.ask("/doku.php?id=start", {"do": "login", "u": f"technician{number}", "p": PASSWORD})
            (await browser.ask(self.path(pages.PAGES[0]))).must_hold("Logged in as")
            browser.hang_up()
            self.browsers.append(browser)

    def path(self, page):
        return f"/doku.php?id=page{page.index}"

    def link(self, page):
        return f"id=page{page.index}&amp;s"

    def search_path(self, words):
        return f"/doku.php?do=search&id=start&q={quote_plus(words)}"


def why_not():
    is_there = CODE.is_dir() and _program("nginx") and _program("php-fpm*") and shutil.which("php")
    return "" if is_there else f"it needs Debian's packages: apt install {PACKAGES}"


def _program(pattern):
    return max(Path("/usr/sbin").glob(pattern), default=None)


def version():
    return (CODE / "VERSION").read_text().split()[0]


def _stock(folder, people, php_options):
    for name in ("conf", "sessions", *(f"data/{name}" for name in FOLDERS.split())):
        (folder / name).mkdir(parents=True)
    (folder / "choose.php").write_text(f"<?php define('DOKU_CONF', '{folder}/conf/');")
    (folder / "conf/local.php").write_text(SETTINGS.format(folder=folder))
    (folder / "conf/acl.auth.php").write_text("* @ALL 0\n* @user 1\n")
    hashing = ["php", "-r", f"echo password_hash('{PASSWORD}', PASSWORD_BCRYPT);"]
    hashed = subprocess.run(hashing, check=True, capture_output=True, text=True).stdout
    users = (f"technician{number}:{hashed}:Technician:t{number}@example.org:user\n" for number in range(people))
    (folder / "conf/users.auth.php").write_text("".join(users))
    for page in pages.PAGES:
        (folder / f"data/pages/page{page.index}.txt").write_text(pages.as_dokuwiki(page))
    subprocess.run(["php", *php_options, CODE / "bin/indexer.php", "-q"], check=True, capture_output=True)


@contextmanager
def dokuwiki(folder, workers, people):
    folder = folder / "dokuwiki"
    # Debian's copy takes its settings from /etc unless it is told otherwise before it starts.
    php = ["-d", f"auto_prepend_file={folder}/choose.php", "-d", f"session.save_path={folder}/sessions"]
    _stock(folder, people, php)
    port, account = free_port(), "user root;" if os.geteuid() == 0 else ""
    (folder / "fpm.conf").write_text(FPM.format(folder=folder, workers=workers))
    (folder / "nginx.conf").write_text(
        NGINX.format(folder=folder, workers=workers, port=port, code=CODE, account=account)
    )
    fpm = [_program("php-fpm*"), "-F", "-R", "-y", folder / "fpm.conf", *php, "-d", "opcache.enable=1"]
    nginx = [_program("nginx"), "-e", "stderr", "-c", folder / "nginx.conf"]
    with (
        listening(fpm, str(folder / "fpm.sock"), folder / "fpm.log") as php_server,
        listening(nginx, ("127.0.0.1", port), folder / "nginx.log") as front,
    ):
        yield DokuWiki(port, [php_server.pid, front.pid])
