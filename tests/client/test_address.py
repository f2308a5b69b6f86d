"""Logins and TLS work, and credentials are never shown."""

import asyncio
import logging
import shutil
import socket
import subprocess
from contextlib import suppress

import pytest

from hygm_client import AsyncClient, Client, errors
from hygm_client.address import Address
from hygm_client.local import temp_servers
from hygm_client.local.demo.show import SAMPLE
from tests.support.command import hygm

USERNAME, PASSWORD = "keeper", "p@ss/w:rd#1"


@pytest.mark.parametrize(
    ("given", "uri", "auth"),
    [
        ("localhost:7687", "bolt://localhost:7687", None),
        ("BOLT+S://[::1]:7687/", "bolt+s://[::1]:7687", None),
        (f"bolt://{USERNAME}:{PASSWORD}@localhost", "bolt://localhost", (USERNAME, PASSWORD)),
        ("neo4j://a%40b:c%20d@localhost", "neo4j://localhost", ("a@b", "c d")),
    ],
)
def test_credentials_are_taken_out_of_the_uri(given, uri, auth):
    address = Address.of(given)
    assert (address.uri, address.auth) == (uri, auth)
    assert PASSWORD not in repr(address)


@pytest.mark.parametrize("given", [f"http://{USERNAME}:{PASSWORD}@localhost", f"bolt://{USERNAME}:{PASSWORD}"])
def test_a_bad_uri_is_not_repeated(given):
    with pytest.raises(errors.InvalidSettingError) as raised:
        Address.of(given)
    assert USERNAME not in str(raised.value)


@pytest.mark.parametrize("connect", [Client.connect, AsyncClient.connect])
@pytest.mark.parametrize("port", ["0", "65536", "9" * 5000], ids=lambda port: port[:6])
def test_a_port_out_of_range_is_refused(connect, port):
    with pytest.raises(errors.InvalidSettingError, match="from 1 to 65535"):
        connect(f"bolt://127.0.0.1:{port}")


def test_a_port_above_65535_does_not_wrap_round_to_another():
    with socket.socket() as listener:
        # Low enough that the port which wraps round to it has five digits.
        for port in range(20_000, 30_000):
            with suppress(OSError):
                listener.bind(("127.0.0.1", port))
                break
        listener.listen()
        listener.setblocking(False)
        output = hygm("facts", "ada", "--uri", f"bolt://127.0.0.1:{listener.getsockname()[1] + 65536}", status=1)
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert output.startswith("[invalid_setting]")


def test_every_command_and_both_clients_log_in_over_tls(start_server, tmp_path, monkeypatch, caplog):
    if not (temp_servers.find_memgraph() and shutil.which("openssl")):
        pytest.skip("needs `memgraph` and `openssl` on PATH")
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*request.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
    flags = f"--bolt-key-file={key}", f"--bolt-cert-file={certificate}"
    uri = start_server(*flags, MEMGRAPH_USER=USERNAME, MEMGRAPH_PASSWORD=PASSWORD).replace("bolt:", "bolt+s:")
    login = {"HYGM_URI": uri, "HYGM_USERNAME": USERNAME, "HYGM_PASSWORD": PASSWORD}

    untrusted = hygm("setup", status=1, **login)
    assert "SSL_CERT_FILE" in untrusted
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    outputs = [
        untrusted,
        hygm("setup", **login),
        hygm("ingest", SAMPLE, "--user", "ada", "--uri", uri.replace("://", f"://{USERNAME}:{PASSWORD}@")),
        hygm("doctor", "--uri", uri, "--username", USERNAME, "--password", PASSWORD),
        hygm("uninstall", **login),
        refused := hygm("doctor", status=1, **login | {"HYGM_PASSWORD": PASSWORD + "x"}),
        anonymous := hygm("setup", "--uri", uri, status=1),
    ]
    assert "[login_failed]" in refused
    assert "[login_failed]" in anonymous

    async def sessions():
        async with AsyncClient.connect(uri, USERNAME, PASSWORD) as client:
            return (await client.ontology_report("ada")).sessions

    with caplog.at_level(logging.INFO), Client.connect(uri, USERNAME, PASSWORD) as client:
        assert client.ontology_report("ada").sessions == asyncio.run(sessions()) == 4
    assert not [text for text in (*outputs, caplog.text) if USERNAME in text or PASSWORD in text]
