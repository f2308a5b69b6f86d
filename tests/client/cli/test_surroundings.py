"""The command beside a full disk, a closed pipe and Ctrl-C."""

import json
import os
import resource
import signal
import subprocess
import sys
from pathlib import Path
from subprocess import PIPE

import pytest

from hygm_client.local.demo.show import SAMPLE
from tests.support.command import hygm, hygm_in_process

COMMAND = [sys.executable, "-m", "hygm_client"]
PRINTING = ["--help", "--version", "export ada", "facts ada", "facts ada --json", "ontology show --user ada"]


@pytest.fixture(autouse=True)
def _in_a_folder_with_a_user(client, uri, sidecar, tmp_path, monkeypatch):
    client.ingest("ada", "s", [{"text": "I visited Graz"}])
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HYGM_URI", uri)
    monkeypatch.setenv("HYGM_SIDECAR_URL", sidecar.url)
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)


@pytest.fixture
def closed_pipe():
    reading, writing = os.pipe()
    os.close(reading)
    yield writing
    os.close(writing)


def with_room_for(size, command, stdin=""):
    """Return the errors of a command whose writes to a file fail past this size, as they do on a full disk."""
    done = subprocess.run(
        [*COMMAND, *command.split()],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)),
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
        input=stdin,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 1
    assert "Traceback" not in done.stderr
    return done.stderr


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("export ada -o ada.json", "ada.json"),
        ("view ada", "hygm.html"),
        ("lab", "hygm-tour.json"),
        ("install-modules .", "corpus.py"),
    ],
)
def test_a_write_that_fails_leaves_the_existing_file(command, name, tmp_path):
    (tmp_path / name).write_text("the last good one")
    assert f"[invalid_file] cannot write {name}" in with_room_for(100, command)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {name: "the last good one"}


def test_a_file_that_is_written_again_keeps_its_permissions_and_the_links_to_it(tmp_path):
    (tmp_path / "private.json").touch(0o600)
    (tmp_path / "latest.json").symlink_to("private.json")
    hygm_in_process("export", "ada", "-o", "latest.json")
    assert json.loads((tmp_path / "private.json").read_text())["user_id"] == "ada"
    assert (tmp_path / "private.json").stat().st_mode & 0o777 == 0o600


def test_a_pipe_can_be_named_as_the_file():
    assert '"user_id": "ada"' in hygm("export", "ada", "-o", "/dev/stdout")


@pytest.mark.parametrize("room", [0, 100])
def test_no_room_for_the_copy_of_standard_input_is_a_coded_error(room):
    output = with_room_for(room, "ingest - --user ada", stdin="word " * 10_000)
    assert output.startswith("[invalid_file] cannot write a temporary file")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize("command", PRINTING)
def test_a_full_standard_output_is_a_coded_error(command):
    with Path("/dev/full").open("w") as full:
        done = subprocess.run([*COMMAND, *command.split()], stdout=full, stderr=PIPE, text=True)
    assert done.stderr == "[invalid_file] cannot write to standard output: No space left on device\n"
    assert done.returncode == 1


@pytest.mark.parametrize("command", PRINTING)
def test_a_closed_pipe_is_no_error(command, closed_pipe):
    done = subprocess.run([*COMMAND, *command.split()], stdout=closed_pipe, stderr=PIPE, text=True)
    assert (done.stderr, done.returncode) == ("", 0)


def test_a_closed_pipe_does_not_stop_the_work(client, closed_pipe, tmp_path):
    (tmp_path / "chat.json").write_text(json.dumps([{"role": "user"}, {"text": "I visited Porto"}]))
    subprocess.run([*COMMAND, "ingest", "chat.json", "--user", "bob"], stdout=closed_pipe, stderr=closed_pipe)
    assert [fact.tail for fact in client.facts("bob")] == ["Porto"]


def test_closed_standard_streams_give_a_coded_error():
    done = subprocess.run(["sh", "-c", '"$@" <&- >&-', "sh", *COMMAND, "preview", "-"], stderr=PIPE, text=True)
    assert done.stderr.startswith("[invalid_file] standard input is closed")


@pytest.mark.parametrize(
    "command", [["ingest", SAMPLE, "--user", "bob"], ["reindex"], ["preview", SAMPLE]], ids=lambda command: command[0]
)
def test_ctrl_c_ends_a_command_while_the_sidecar_hangs(command, client, sidecar):
    sidecar.embedding_model = "another"
    sidecar.asked.clear()
    sidecar.may_answer.clear()
    with subprocess.Popen(
        [*COMMAND, *command], preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL), stderr=PIPE, text=True
    ) as process:
        try:
            assert sidecar.asked.wait(60)
            process.send_signal(signal.SIGINT)
            # The sidecar is still hanging when this runs out.
            errors = process.communicate(timeout=30)[1]
        finally:
            process.kill()
    assert process.returncode == 130
    assert [line for line in errors.splitlines() if line and not line.startswith("Turns")] == []
    sidecar.may_answer.set()
    assert client.ingest("bob", "later", [{"text": "I visited Porto"}]).turns == 1
    assert client.ontology_report("bob").sessions == 1
