"""The local server, on a folder and a port of the test's own."""

import http.client
import threading
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pytest

from covey.cli.server import MESSAGE_BYTES, LocalServer
from covey.engine import wire
from covey.errors import CoveyError


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    (folder / "site/assets").mkdir(parents=True)
    (folder / "site/index.html").write_text("page")
    (folder / "site/assets/page.js").write_text("script")
    (folder / "private.txt").write_text("private")
    (folder / "site/link.txt").symlink_to(folder / "private.txt")
    (folder / "my #1 & 50%+ é.csv").write_text("a,b")
    with LocalServer(folder / "site", 0, folder / "my #1 & 50%+ é.csv") as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()


def request(server, path, body=None, **headers):
    connection = http.client.HTTPConnection("127.0.0.1", server.server_port, timeout=30)
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    connection.request("GET" if body is None else "POST", path, body, headers)
    with connection.getresponse() as response:
        return response.status, response.read(), response.headers


def own(server):
    return f"http://127.0.0.1:{server.server_port}"


def test_it_serves_the_site_on_loopback_only(server):
    assert server.server_address[0] == "127.0.0.1"
    assert request(server, "/")[:2] == (200, b"page")
    assert request(server, "/assets/page.js?x=1")[2]["Content-Type"] == "text/javascript"


@pytest.mark.parametrize(
    "path",
    [
        "/../private.txt",
        "/%2e%2e/private.txt",
        "/assets/..%2f..%2fprivate.txt",
        "/..%5cprivate.txt",
        "/{folder}/private.txt",
        "/link.txt",
        "/assets",
        "/assets/",
        "/data/",
        "/index.html%00",
    ],
)
def test_it_serves_nothing_outside_the_site_and_lists_no_folder(server, path):
    assert request(server, path.format(folder=server.site.parent))[0] == 404


def test_the_users_file_is_at_the_address_in_the_link_and_closed_to_other_origins(server):
    path = urlsplit(parse_qs(urlsplit(server.url).fragment)["data"][0]).path
    status, content, headers = request(server, path)
    assert (status, content, headers["Access-Control-Allow-Origin"]) == (200, b"a,b", None)
    assert request(server, path.rpartition("/")[0] + "/private.txt")[0] == 404
    assert request(server, path, Host="elsewhere.invalid")[0] == 403


QUESTION = wire.encode(
    {"id": "1", "name": "arrays.linkage", "request": {"data": np.array([0.0, 2, 10]), "columns": 1}}
)


def test_the_engine_answers_its_own_pages(server):
    status, stream, _ = request(server, "/engine", QUESTION, Origin=own(server))
    replies = []
    while length := int.from_bytes(stream[:4], "little"):
        replies.append(wire.decode(stream[4 : 4 + length])[0])
        stream = stream[4 + length :]
    assert (status, stream) == (200, bytes(4))
    assert replies[-1]["value"][[2, 6]] == pytest.approx([2, 10.392305])


@pytest.mark.parametrize(
    "headers",
    [
        {},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "http://elsewhere.invalid", "Host": "elsewhere.invalid"},
    ],
)
def test_the_engine_refuses_other_origins_and_hosts(server, headers):
    assert request(server, "/engine", b"", **headers)[0] == 403


def test_the_engine_refuses_a_message_past_the_limit_without_reading_it(server):
    status, text, _ = request(server, "/engine", b"", Origin=own(server), Content_Length=MESSAGE_BYTES + 1)
    assert (status, text) == (413, b"the local server takes at most 300 MB at a time")


@pytest.mark.parametrize("message", [b"", b"not a message", wire.encode({"id": "1"})])
def test_the_engine_refuses_what_is_not_a_message(server, message):
    assert request(server, "/engine", message, Origin=own(server))[0] == 400


def test_a_busy_port_is_named(server):
    with pytest.raises(CoveyError, match=f"Port {server.server_port} is in use. Choose another with --port"):
        LocalServer(server.site, server.server_port)
