"""Who is let in, and what they can reach."""

import os
import re
import signal
import socket
import subprocess
import sys

import httpx
import pytest

from tests.db.roles import as_new_role
from tests.support.explorer import OUR_PAGE, TOKEN, serving


@pytest.mark.parametrize("address", ["/", "/nowhere", "/static/graph.js", "/media/1/picture"])
def test_no_script_but_ours_runs_and_no_other_site_embeds_us(client, address):
    headers = client.get(address).headers
    assert "default-src 'none'; script-src 'self';" in headers["content-security-policy"]
    assert "frame-ancestors 'none'" in headers["content-security-policy"]
    assert headers["cross-origin-resource-policy"] == "same-origin"


def test_the_token_guards_everything_but_the_health_check(stranger, mined):
    media = f"/media/{mined.launch}"
    for address in ("/", "/duplicates.csv", "/graph.json", media, f"{media}/picture", "/?token="):
        assert stranger.get(address).status_code == 401
    assert stranger.post("/links/1/2/same", headers=OUR_PAGE).status_code == 401
    cookie = b"vidmine-%d=\xe9" % stranger.base_url.port
    assert stranger.get("/", headers={"Cookie": cookie}).status_code == 401
    assert "not the token" in stranger.get("/?token=wrong").text
    assert "not the token" in stranger.post("/", data={"token": "wrong"}).text
    assert stranger.post("/", content=bytes(70_000)).status_code == 413
    assert stranger.get("/health").text == "ok\n"


def test_signing_in_by_link_or_form_leads_to_the_address_without_the_token(stranger):
    by_link = stranger.get("/search", params={"q": "火 箭", "token": TOKEN})
    # By now it is signed in, like a second tab that still shows the form.
    by_form = stranger.post("/search?q=火+箭&token=stale", data={"token": TOKEN})
    for answer in (by_link, by_form):
        assert answer.headers["location"] == "/search?q=%E7%81%AB+%E7%AE%AD"
        assert "HttpOnly" in answer.headers["set-cookie"]
    assert stranger.get("/").status_code == 200
    twice = stranger.base_url.copy_with(raw_path=b"//foreign.example")
    assert stranger.post(twice, data={"token": TOKEN}).headers["location"] == "/foreign.example"


@pytest.mark.skipif(sys.platform != "linux" or os.getuid(), reason="needs root on Linux")
def test_a_cookie_that_another_local_user_has_seen_does_not_admit_them(client):
    ((name, value),) = client.cookies.items()
    host, port = client.base_url.host, client.base_url.port

    def status(uid, header=""):
        with socket.socket() as connection:
            os.fchown(connection.fileno(), uid, -1)
            connection.connect((host, port))
            head = f"GET /links HTTP/1.1\r\nHost: {host}:{port}\r\nCookie: {name}={value}\r\n"
            connection.sendall(f"{head}{header}\r\n".encode())
            return int(connection.recv(12).split()[1])

    assert (status(0), status(65534)) == (200, 401)
    assert status(65534, f"X-Forwarded-For: {host}\r\n") == 401


def test_two_explorers_do_not_sign_each_other_out(stranger, mined):
    with serving(mined.url, token="another") as second:
        stranger.get("/", params={"token": TOKEN})
        assert stranger.get(second.base_url).status_code == 401
        stranger.get(second.base_url, params={"token": "another"})
        assert [stranger.get(it.base_url).status_code for it in (stranger, second)] == [200, 200]


@pytest.mark.parametrize(
    "headers",
    [
        {},
        {"Origin": "null"},
        {"Origin": "http://foreign.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_another_site_cannot_give_a_verdict(client, mined, headers):
    address = f"/links/{mined.launch}/{mined.other}/same"
    assert client.post(address, headers=headers).status_code == 403
    assert client.get(address, headers=OUR_PAGE).status_code == 405
    assert not mined.collection.sql("SELECT * FROM vidmine.verdicts").rows


def test_an_analyst_sees_every_page_and_is_told_why_verdicts_are_off(mined):
    pair = f"/links/{mined.launch}/{mined.old}"
    with as_new_role(mined.url) as (role, url):
        mined.collection.grant("analyst", role)
        with serving(url) as client:
            for address in [
                *("/", "/search", "/search?q=rocket", "/links", "/links?judged=1", "/duplicates"),
                *("/duplicates.csv", "/graph", "/graph.json", "/events", "/topics", "/failures"),
                *(f"/videos/{mined.launch}", f"/media/{mined.launch}"),
                *("/sequences", f"/sequences/{mined.launch}"),
            ]:
                assert client.get(address).status_code == 200, address
            assert re.search("(?s)need write rights.*disabled", client.get(pair).text)
            refused = client.post(f"{pair}/different", headers={"Origin": str(client.base_url)})
            assert (refused.status_code, "write rights" in refused.text) == (403, True)


def test_lost_connections_are_replaced_and_a_lost_database_is_reported(collection, empty_url):
    with serving(collection.url) as client:
        assert client.get("/").status_code == 200
        collection.sql(
            "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity"
            " WHERE datname = current_database() AND pid <> pg_backend_pid()"
        )
        assert client.get("/").status_code == 200
    with serving(empty_url.replace("vidmine_test_", "absent_")) as client:
        assert [client.get(address).status_code for address in ("/", "/health")] == [503, 503]


@pytest.mark.parametrize("token", ["", "my-own"])
def test_the_command_always_has_a_token_and_logs_only_one_that_it_made_up(mined, token, vidmine):
    arguments = ["--database", mined.url, "serve", *(["--token", token] if token else []), "--port"]
    command = [sys.executable, "-m", "vidmine_db", *arguments, "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            link = httpx.URL(next(w for line in server.stderr for w in line.split() if "//" in w))
            with httpx.Client(follow_redirects=True, trust_env=False, timeout=60) as visitor:
                assert visitor.get(link.join(f"/media/{mined.launch}")).status_code == 401
                assert visitor.get(link).status_code == (401 if token else 200)
                bearer = {"Authorization": f"Bearer {token or link.params['token']}"}
                assert httpx.get(link.join("/"), headers=bearer, trust_env=False).is_success
            if not token:
                assert "--port" in vidmine(*arguments, str(link.port), status=1).stderr
        finally:
            server.send_signal(signal.SIGINT)
        assert (server.wait(30), server.stderr.read()) == (0, "")
