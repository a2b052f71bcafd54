"""Behind nginx, and with a Redis that misbehaves."""

import os
import signal
import subprocess
from contextlib import closing, contextmanager
from pathlib import Path

import httpx
import pytest
from playwright.sync_api import expect
from support.cli import refusal
from support.commands import ROOT, program, wait_until
from support.live import Service, client, free_port, redis, running, serve


@contextmanager
def nginx(server, **changes):
    """The documented config, on loopback and calling from another address. Yields its URL."""
    port, here = free_port(), Path.cwd()
    key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-keyout", "poker.key", "-nodes"]
    request = [program("openssl"), "req", "-x509", *key, "-out", "poker.crt", "-subj", "/CN=test"]
    subprocess.run(request, check=True, capture_output=True)
    site = (ROOT / "config/nginx.conf").read_text()
    changes |= {"listen 443": f"listen 127.0.0.1:{port}", "/etc/ssl": str(here)}
    changes["http://127.0.0.1:8000/;"] = f"{server.url}/; proxy_bind 127.0.0.2;"
    for old, new in changes.items():
        assert old in site
        site = site.replace(old, new)
    kinds = "client_body", "proxy", "fastcgi", "uwsgi", "scgi"
    folders = "".join(f"{kind}_temp_path {here}/{kind};" for kind in kinds)
    top = f"daemon off; master_process off; pid {here}/pid; events {{}}"
    Path("nginx.conf").write_text(f"{top} http {{ access_log off; {folders}\n{site}}}")
    command = program("nginx", "/usr/sbin/nginx"), "-e", "stderr", "-c", here / "nginx.conf"
    with running(*command, port=port):
        yield f"https://127.0.0.1:{port}/poker/"


@pytest.mark.slow
@pytest.mark.parametrize("host", ["$http_host", "$host"])
def test_a_hand_is_played_under_a_sub_path_with_tls(new_page, host):
    with (
        serve("--pace", 0) as server,
        nginx(server, **{"Host $http_host": f"Host {host}"}) as url,
        closing(new_page(url)) as page,
    ):
        page.get_by_label("Your name").fill("Ann")
        page.get_by_role("button", name="Sit down").click()
        page.get_by_role("button", name="Add bot").click()
        page.get_by_role("button", name="Fold").click()
        expect(page.get_by_role("log")).to_contain_text("Caller wins")
        page.get_by_role("button", name="Invite").click()
        assert page.get_by_label("Send this link").input_value().startswith(f"{url}?game=")
        [cookie] = page.context.cookies()
        assert cookie["secure"] and cookie["path"] == "/poker"
        assert "--trust-proxy 127.0.0.2" in server.output
        other = httpx.post(
            f"{url}join?name=Bo", headers={"Origin": "https://x.example"}, verify=False
        )
        assert other.status_code == 403


def test_a_contests_pages_work_under_a_sub_path_and_a_trusted_proxy_names_the_client(new_page):
    with serve("contest", "--trust-proxy", "127.0.0.2") as server, nginx(server) as url:
        with closing(new_page(url)) as page:
            expect(page.locator("#headline")).to_contain_text(f"{url}registration")
            page.get_by_role("link", name="API").click()
            page.get_by_role("link", name="Try the routes").click()
            expect(page.get_by_text("/sandbox/game_over")).to_be_visible()
            page.goto(f"{url}host/#{server.token}")
            expect(page.locator("#facts")).to_contain_text("Registration is open")
        assert "Secure" in httpx.post(f"{url}join?name=Bo", verify=False).headers["set-cookie"]
        assert "--trust-proxy" not in server.output
    assert "--trust-proxy" in refusal("serve", "--port", 0, "--trust-proxy", "my.proxy")


@pytest.mark.cold
def test_scripts_keep_their_type_whatever_the_system_says(tmp_path, monkeypatch):
    code = "import mimetypes\nmimetypes.add_type('text/plain', '.js')\n"
    (tmp_path / "sitecustomize.py").write_text(code)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), os.pathsep)
    with serve() as server, client(server.url) as http:
        assert http.get("/static/play.js").headers["content-type"].startswith("text/javascript")


def test_a_refused_publish_is_reported_once():
    port, rights = free_port(), ["on", "nopass", "~*", "&*", "+@all", "-publish"]
    broker = "--broker", f"redis://127.0.0.1:{port}"
    with (
        redis(port, "--user", "default", *rights),
        Service("engine", *broker, ready="refuses") as it,
    ):
        assert it.output.count("let its user publish") == 1


@pytest.mark.parametrize("option", ["colour=red", "socket_timeout=soon", "decode_responses=1"])
def test_a_bad_option_in_the_brokers_address_is_refused(option):
    assert "--broker" in refusal("engine", "--broker", f"redis://127.0.0.1:{free_port()}?{option}")


@pytest.mark.slow
def test_pages_are_served_while_redis_is_frozen():
    port = free_port()
    broker = "--broker", f"redis://127.0.0.1:{port}?socket_timeout=600"
    with redis(port) as process, serve(*broker) as server, client(server.url, timeout=30) as http:
        wait_until(lambda: http.get("/health").status_code == 200)
        process.send_signal(signal.SIGSTOP)
        http.post("/join?name=Ann")
        assert http.post("/seat?action=sit-in").status_code == 503
        assert http.get("/static/site.css").status_code == 200
        process.send_signal(signal.SIGCONT)
