"""Serve the explorer within a test."""

import threading
from contextlib import contextmanager

import httpx

from vidmine_db.web.app import create_app, listen, server_for

HOSTILE = '<img src=x onerror="window.hacked=1"></text><script>window.hacked=1</script> rocket'
TOKEN = "sésame & co"
OUR_PAGE = {"Sec-Fetch-Site": "same-origin"}


@contextmanager
def serving(url, token=TOKEN, **options):
    """Serve a collection on a free loopback port, and give an HTTP client that has signed in."""
    server = server_for(create_app(url, token=token, **options))
    with listen("127.0.0.1", 0) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        try:
            with httpx.Client(base_url=address, timeout=120, trust_env=False) as client:
                client.get("/", params={"token": token})
                yield client
        finally:
            server.should_exit = True
            thread.join()
