"""Two replicas behind nginx, under a path prefix, with the configuration that the docs give."""

import os
import re
import shutil

import psutil
import pytest

from tests.browser.harness import ROOT, dmviz, free_port, running, until
from tests.browser.test_own_data import upload, use

pytestmark = pytest.mark.slow
TEMPORARY = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


@pytest.fixture
def replicas(browser, tmp_path):
    nginx = shutil.which("nginx") or shutil.which("/usr/sbin/nginx")
    if not nginx:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("nginx is not installed.")
    documented = re.search(r"```nginx\n(.*?)```", (ROOT / "docs" / "serving.md").read_text(encoding="utf-8"), re.S)[1]
    ports = {"8501": free_port(), "8502": free_port(), "8080": free_port()}
    block = re.sub("8501|8502|8080", lambda match: str(ports[match[0]]), documented).replace(
        "listen ", "listen 127.0.0.1:"
    )
    paths = "".join(f"{name}_temp_path {name};" for name in TEMPORARY)
    (tmp_path / "nginx.conf").write_text(
        f"daemon off; master_process off; pid pid; events {{}} http {{ access_log off; {paths} {block} }}"
    )
    command = [nginx, "-p", str(tmp_path), "-c", "nginx.conf", "-e", "stderr"]
    with (
        dmviz(ports["8501"], "/dmviz") as one,
        dmviz(ports["8502"], "/dmviz") as two,
        running(command, ports["8080"], "/dmviz") as proxy,
    ):
        yield proxy.url, [psutil.Process(replica.pid) for replica in (one, two)]


def is_connected(process):
    return any(found.status == psutil.CONN_ESTABLISHED for found in process.net_connections())


def test_a_lesson_a_slider_and_an_upload_work_on_each_replica(replicas, new_tab):
    url, processes = replicas
    served = set()
    for learner in range(30):
        tab = new_tab(url).open("kmeans")
        (busy,) = filter(is_connected, processes)
        if busy not in served:
            served.add(busy)
            tab.slide("k", 2)
            upload(tab, f"name,u,v\np{learner},0,0\nq,0,1\nr,9,9\n".encode())
            use(tab)
            assert "point q" in tab.text
            assert tab.page.url.startswith(f"{url}/kmeans?")
        tab.page.goto("about:blank")
        if len(served) == 2:
            return
        until(lambda: not any(map(is_connected, processes)))
    pytest.fail("One replica served everyone.")
