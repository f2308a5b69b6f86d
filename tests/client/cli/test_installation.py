import subprocess
import sys

import pytest

from hygm_client import Client, throwaway
from tests.support.command import hygm

APPLICATION = [
    "CREATE INDEX ON :User(user_id)",
    "CREATE INDEX ON :Session",
    "CREATE CONSTRAINT ON (n:Person) ASSERT n.name IS UNIQUE",
    "CREATE TRIGGER audit ON () DELETE AFTER COMMIT EXECUTE RETURN 1",
    "CREATE (:Person {name: 'Ines'})<-[:FOLLOWS]-(:User {user_id: 'ada', plan: 'pro'})"
    "-[:HAD_SESSION]->(:Session {user_id: 'ada', session_id: 's'})",
]


def dump(client):
    return [row["QUERY"] for row in client.query("DUMP DATABASE")]


def failures(output):
    return [line.split(" failed ")[0].strip() for line in output.splitlines() if " failed " in line]


@pytest.fixture
def application(start_server):
    def start(**settings):
        uri = start_server(**settings)
        with Client.connect(uri) as client:
            for statement in APPLICATION:
                client.query(statement)
        return uri

    return start


def test_setup_is_safe_to_repeat_and_a_dry_run_prints_what_it_would_run(start_server):
    uri = start_server()
    with Client.connect(uri) as client:
        planned = [line for line in hygm("setup", "--dry-run", "--uri", uri).splitlines() if not line.startswith("//")]
        assert dump(client) == []
        assert hygm("setup", "--uri", uri).splitlines()[:-1] == planned
        made = [len(client.query(f"SHOW {what}")) for what in ("INDEX INFO", "CONSTRAINT INFO", "TRIGGERS")]
        assert all(made)
        assert sum(made) == len(planned)
        once = dump(client)
        assert hygm("setup", "--uri", uri) == "// Already set up.\n"
        assert dump(client) == once


def test_a_dry_run_lists_collisions_and_a_prefix_resolves_them(application):
    uri = application()
    collisions = [line for line in hygm("setup", "--dry-run", "--uri", uri).splitlines() if "Collision" in line]
    assert [line.split()[4] for line in collisions] == ["Person", "Session", "User"]
    assert "1 constraints" in collisions[0]
    assert "set it in Memgraph's environment" in hygm("setup", "--uri", uri, status=1, HYGM_LABEL_PREFIX="M_")
    prefixed = hygm("setup", "--dry-run", "--uri", application(HYGM_LABEL_PREFIX="M_"))
    assert "Collision" not in prefixed
    assert "`M_Session`" in prefixed


@pytest.mark.parametrize("prefix", ["", "M_"])
def test_uninstalling_with_data_restores_the_dump_from_before_setup(application, prefix):
    uri = application(HYGM_LABEL_PREFIX=prefix)
    with Client.connect(uri) as client:
        before = dump(client)
        hygm("setup", "--uri", uri)
        for user in ("ada", "bob"):
            assert client.ingest(user, "s", [{"text": "I knows Ines and Ines visited Graz"}]).relations == 2
        hygm("uninstall", "--data", "--uri", uri)
        assert dump(client) == before


def test_uninstalling_without_data_keeps_the_memory(start_server):
    uri = start_server()
    with Client.connect(uri) as client:
        hygm("setup", "--uri", uri)
        client.ingest("ada", "s", "Graz")
        hygm("uninstall", "--uri", uri)
        assert client.query("SHOW INDEX INFO") == client.query("SHOW CONSTRAINT INFO") == []
        assert client.ontology_report("ada").entities == 1


def test_doctor_passes_a_sound_installation(client, uri):
    output = hygm("doctor", "--uri", uri)
    assert failures(output) == []
    assert "scripted" in output


def test_doctor_names_a_server_that_is_down():
    output = hygm("doctor", "--uri", f"bolt://127.0.0.1:{throwaway.free_port()}", status=1)
    assert failures(output) == ["server"]
    assert "check that it is running" in output


@pytest.mark.parametrize(
    ("flag", "settings", "check", "advice"),
    [
        ("--query-modules-directory=", {}, "modules", "hygm install-modules"),
        ("--storage-properties-on-edges=false", {}, "edge properties", "--storage-properties-on-edges=true"),
        ("--isolation-level=READ_COMMITTED", {}, "transactions", "SNAPSHOT_ISOLATION"),
        (
            "--bolt-num-workers=2",
            {"HYGM_SIDECAR_URL": f"http://127.0.0.1:{throwaway.free_port()}"},
            "sidecar",
            "hygm serve",
        ),
    ],
)
def test_doctor_names_what_is_wrong_and_what_to_do(start_server, flag, settings, check, advice):
    uri = start_server(flag, **settings)
    assert sorted(failures(hygm("doctor", "--uri", uri, status=1))) == sorted([check, "indexes"])
    hygm("setup", "--uri", uri)
    output = hygm("doctor", "--uri", uri, status=1)
    assert failures(output) == [check]
    assert advice in output
    assert ("--scheduler=asio" in output) == ("workers" in flag)


@pytest.mark.parametrize(("version", "too_old"), [("1.10.13", True), ("2.9.2", True), ("2.10.0", False)])
def test_install_modules_says_when_pydantic_is_too_old(tmp_path, version, too_old):
    (tmp_path / "pydantic.py").write_text(f"__version__ = {version!r}")
    python = tmp_path / "python"
    python.write_text(f'#!/bin/sh\nPYTHONPATH="{tmp_path}" exec "{sys.executable}" "$@"')
    python.chmod(0o755)
    output = hygm("install-modules", tmp_path / "modules", "--python", python)
    assert (f"lacks pydantic 2.10 or later (it has {version})" in output) == too_old
    assert ("has all that they need" in output) != too_old


def test_install_modules_copies_only_the_modules_and_says_what_a_python_lacks(tmp_path):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "bare"], check=True)
    output = hygm("install-modules", tmp_path / "modules", "--python", tmp_path / "bare/bin/python")
    assert "lacks hygm-memgraph, numpy, pydantic, PyYAML, rdflib (only for OWL)" in output
    assert {path.suffix for path in (tmp_path / "modules").iterdir()} == {".py"}
    assert "has all that they need" in hygm("install-modules", tmp_path / "modules", "--python", sys.executable)
    assert "cannot write" in hygm("install-modules", tmp_path / "modules/hygm.py/below", status=1)
