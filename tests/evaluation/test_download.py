import gc
import hashlib
import re
import socket
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest

from evaluation.data.studies import download

CONTENT = b"a,b\n1,2\n"
# pooch leaves a failed response open.
pytestmark = pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")


class Handler(SimpleHTTPRequestHandler):
    """Hangs up in mid-file once for each file named cut* in its folder."""

    def copyfile(self, source, outputfile):
        cuts = sorted(Path(self.directory).glob("cut*"))
        for cut in cuts[:1]:
            cut.unlink()
        outputfile.write(source.read(3 if cuts else -1))


@pytest.fixture
def served(tmp_path, monkeypatch):
    """The folder behind a loopback server, from which the study 'toy' is fetched."""
    (folder := tmp_path / "served").mkdir()
    server = HTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder))
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    entry = {
        "file": "raw/toy.csv",
        "bytes": str(len(CONTENT)),
        "sha256": hashlib.sha256(CONTENT).hexdigest(),
        "url": f"http://127.0.0.1:{server.server_port}/toy.csv",
    }
    monkeypatch.setattr(download, "manifest", lambda study: [entry])
    monkeypatch.setenv(download.FOLDER_VARIABLE, str(tmp_path / "data"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    yield folder
    gc.collect()
    server.shutdown()
    server.server_close()


def test_a_file_is_fetched_once(served):
    (served / "toy.csv").write_bytes(CONTENT)
    assert download.fetch("toy")[0].read_bytes() == CONTENT
    (served / "toy.csv").unlink()
    assert download.fetch("toy")[0].read_bytes() == CONTENT


def test_without_a_copy_the_message_says_what_to_put_where(served, tmp_path):
    with pytest.raises(download.DataUnavailableError) as raised:
        download.fetch("toy")
    for part in (str(tmp_path / "data/toy/raw/toy.csv"), "toy.csv answered 404", download.FOLDER_VARIABLE):
        assert part in str(raised.value)


def test_the_message_tells_a_server_that_is_down_from_a_missing_file(served, tmp_path):
    entry = download.manifest("toy")[0]
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        entry["url"] = f"http://127.0.0.1:{silent.getsockname()[1]}/toy.csv"
        with pytest.raises(download.DataUnavailableError, match=f"no connection to {entry['url']}"):
            download.fetch("toy")
    (tmp_path / "data/toy/raw/toy.csv").write_bytes(CONTENT)
    assert download.fetch("toy")[0].read_bytes() == CONTENT


def test_a_changed_file_is_not_kept(served, tmp_path):
    (served / "toy.csv").write_bytes(b"something else")
    with pytest.raises(download.DataUnavailableError, match="did not match its hash"):
        download.fetch("toy")
    assert not list((tmp_path / "data/toy/raw").iterdir())


def test_an_interrupted_download_leaves_nothing_and_the_next_succeeds(served, tmp_path, capsys):
    for name in ("toy.csv", "cut1", "cut2", "cut3"):
        (served / name).write_bytes(CONTENT)
    with pytest.raises(download.DataUnavailableError):
        download.fetch("toy")
    assert not list((tmp_path / "data/toy/raw").iterdir())
    capsys.readouterr()
    assert download.fetch("toy")[0].read_bytes() == CONTENT  # The third cut is retried at once.
    assert re.search("Downloading toy.*100%", capsys.readouterr().err)


def test_an_edited_file_is_never_replaced(served):
    (served / "toy.csv").write_bytes(CONTENT)
    (path,) = download.fetch("toy")
    path.write_bytes(b"my corrections")
    with pytest.raises(download.DataUnavailableError, match="differs from the published file"):
        download.fetch("toy")
    assert path.read_bytes() == b"my corrections"


@pytest.mark.parametrize(("folder_mode", "file_mode"), [(0o755, 0o644), (0o770, 0o660), (0o700, 0o600)])
def test_a_download_is_as_readable_as_its_folder(served, tmp_path, folder_mode, file_mode):
    (served / "toy.csv").write_bytes(CONTENT)
    (folder := tmp_path / "data/toy/raw").mkdir(parents=True)
    folder.chmod(folder_mode)
    assert download.fetch("toy")[0].stat().st_mode & 0o777 == file_mode
