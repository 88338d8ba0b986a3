"""`covey serve PROJECT`, with the test in the place of the page."""

import threading
import uuid
from urllib.parse import parse_qs, unquote, urlsplit

from click.testing import CliRunner

import covey
from cli.test_server import request
from covey.cli import site
from covey.cli.main import main
from covey.cli.server import LocalServer
from covey.engine.operations import exports
from covey.engine.wire import File
from covey.work import finish
from export.helpers import analysed, data, shoppers


def test_a_served_project_arrives_whole_with_its_choices_and_names(tmp_path, monkeypatch):
    result, path = analysed(data(shoppers()), {"algorithm": "tree", "k": 2}), tmp_path / "my segments.covey"
    covey.save(result, path, ["Many", "Few"])
    (tmp_path / site.STAMP).touch()
    monkeypatch.setattr(site, "STATIC", tmp_path)
    opened, fetched = [], []
    monkeypatch.setattr(site.webbrowser, "open", opened.append)

    def answer_once(server):
        address = urlsplit(parse_qs(urlsplit(opened[0]).fragment)["data"][0]).path
        threading.Thread(target=server.handle_request, daemon=True).start()
        fetched.append(
            File(unquote(address.rpartition("/")[2]), request(server, address)[1], uuid.uuid4().hex)
        )
        raise KeyboardInterrupt

    monkeypatch.setattr(LocalServer, "serve_forever", answer_once)
    outcome = CliRunner().invoke(main, ["serve", str(path), "--port", "0"], catch_exceptions=False)
    assert outcome.exit_code == 0 and opened[0] in outcome.stdout
    assert (fetched[0].name, fetched[0].content) == (path.name, path.read_bytes())
    project = finish(exports.open_project(fetched[0]))
    assert project.names == ["Many", "Few"]
    # The link names the file and no choices.
    again = analysed({"file": fetched[0]})
    assert (again.recipe.algorithm, again.clusters) == ("tree", result.clusters)
