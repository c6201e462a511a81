"""Who is let in, and what they can reach."""

import re
import signal
import subprocess
import sys

import httpx
import pytest

from tests.db.roles import as_new_role
from tests.web.conftest import OUR_PAGE, serving


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:8000", 200),
        ("127.0.0.1", 200),
        ("[::1]:80", 200),
        ("foreign.example", 400),
        ("localhost.foreign.example", 400),
        ("127.0.0.1.foreign.example:8000", 400),
        ("localhost:80@foreign.example", 400),
    ],
)
def test_only_this_machines_own_names_are_served(client, mined, host, status):
    for address in ("/failures", f"/media/{mined.launch}"):
        assert client.get(address, headers={"Host": host}).status_code == status


@pytest.mark.parametrize("address", ["/", "/nowhere", "/static/graph.js", "/media/1/picture"])
def test_no_script_but_ours_runs_and_no_other_site_embeds_us(client, address):
    headers = client.get(address).headers
    assert "default-src 'none'; script-src 'self';" in headers["content-security-policy"]
    assert "frame-ancestors 'none'" in headers["content-security-policy"]
    assert headers["cross-origin-resource-policy"] == "same-origin"


def test_a_token_guards_everything_but_the_health_check(mined):
    with serving(mined.url, token="sésame") as client:
        for address in ("/", "/duplicates.csv", "/graph.json", f"/media/{mined.launch}"):
            assert client.get(address).status_code == 401
        assert client.post("/links/1/2/same", headers=OUR_PAGE).status_code == 401
        assert client.get("/", headers={"Cookie": b"vidmine=\xe9"}).status_code == 401
        assert "not the token" in client.get("/?token=wrong").text
        assert client.get("/health").text == "ok\n"

        signed_in = client.get("/search?q=rocket&token=sésame")
        assert signed_in.headers["location"] == "/search?q=rocket"
        assert "HttpOnly" in signed_in.headers["set-cookie"]
        assert client.get("/", headers={"Host": "127.0.0.1"}).status_code == 200
        twice = client.base_url.copy_with(raw_path=b"//foreign.example?token=s%C3%A9same")
        assert client.get(twice).headers["location"] == "/foreign.example"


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


@pytest.mark.parametrize("host", ["127.0.0.1", "0.0.0.0"])
def test_the_command_asks_for_a_token_unless_it_listens_on_loopback(mined, host, vidmine):
    arguments = ["--database", mined.url, "serve", "--host", host, "--port"]
    command = [sys.executable, "-m", "vidmine_db", *arguments, "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            link = httpx.URL(next(w for line in server.stderr for w in line.split() if "//" in w))
            with httpx.Client(follow_redirects=True, trust_env=False, timeout=60) as visitor:
                bare = visitor.get(link.copy_remove_param("token"))
                assert bare.status_code == (200 if host == "127.0.0.1" else 401)
                assert visitor.get(link).status_code == 200
            if host == "127.0.0.1":
                assert "--port" in vidmine(*arguments, str(link.port), status=1).stderr
        finally:
            server.send_signal(signal.SIGINT)
        assert (server.wait(30), server.stderr.read()) == (0, "")
