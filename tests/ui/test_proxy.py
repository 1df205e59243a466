"""The dashboard behind nginx, set up as docs/hosting.md says."""

import gzip
import re
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect

import navcore
from benchmarks.dashboard import Visitor, free_port, server, wait_until_listening
from navcore.samples import SHOP

NGINX = shutil.which("nginx") or shutil.which("/usr/sbin/nginx")
pytestmark = [pytest.mark.browser, pytest.mark.skipif(not NGINX, reason="needs nginx")]
# Browsers take any name under localhost for this machine, and Navcore does not allow it by default.
HOST = "navcore.localhost"


@contextmanager
def nginx(folder, upstream):
    manual = (Path(__file__).parents[2] / "docs" / "hosting.md").read_text()
    location = re.search(r"```nginx\n(.*?)```", manual, re.DOTALL)[1]
    location = location.replace("8501", str(upstream)).replace("/etc/nginx", str(folder))
    (folder / "navcore.htpasswd").write_text("analyst:{PLAIN}secret\n")
    port, kinds = free_port(), ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/pid; events {{}} http {{ access_log off; "
        + "".join(f"{kind}_temp_path {folder}/{kind}; " for kind in kinds)
        + f"server {{ listen 127.0.0.1:{port}; {location} }} }}"
    )
    with subprocess.Popen([NGINX, "-e", "stderr", "-c", folder / "nginx.conf"]) as process:
        try:
            wait_until_listening(port, process)
            yield f"http://{HOST}:{port}"
        finally:
            process.kill()


def test_upload_reload_and_download(browser, shop, tmp_path):
    # Unpacked, it is well over the 1 MB that nginx takes by default.
    log = tmp_path / "ours.log"
    log.write_bytes(gzip.decompress(SHOP.path.read_bytes()))
    allowed = {"STREAMLIT_SERVER_ALLOWED_HOSTS": HOST}
    with server(env=allowed) as started, nginx(tmp_path, started.port) as url:
        login = {"username": "analyst", "password": "secret"}
        visitor = Visitor(browser, url, http_credentials=login)
        visitor.open("data")
        visitor.upload(log)
        visitor.open("data")
        expect(visitor.page.get_by_test_id("stSidebar")).to_contain_text("ours.log")
        saved = visitor.download("Save", tmp_path / "ours.navcore")
        visitor.page.context.close()
    assert list(navcore.load(saved).sessions) == list(shop.sessions)
