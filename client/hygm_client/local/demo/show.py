"""Runs the demo on the best host and model at hand, and says which they are."""

from pathlib import Path

from hygm_client.admin.database import Database
from hygm_client.client import Client
from hygm_client.local import temp_servers
from hygm_client.local.local_memory import LocalMemory
from hygm_client.local.models import with_a_model
from hygm_client.readers import Session, bulk_load, read_sessions
from hygm_client.terminal.fact_table import show_facts
from hygm_client.terminal.printing import say, warn
from hygm_client.view import conversations, page
from hygm_procedures.api.sidecar_client import Sidecar, SidecarCalls
from hygm_procedures.core.errors import ModulesMissingError
from hygm_procedures.core.settings import Settings

SAMPLE = Path(__file__).with_name("sample.json")


def run(html: Path) -> None:
    settings, sessions = with_a_model(Settings.from_env()), read_sessions(SAMPLE)
    with temp_servers.sidecar(settings.model) as url:
        scratch = _ingest(sessions, url)
    facts = scratch.facts()
    say(f"\n{len(facts)} facts from {len(sessions)} sessions of {SAMPLE.name}:\n")
    show_facts(facts, as_json=False)
    page.write(html, conversations.scene_of(scratch, "A year of chats"))


def on_memgraph(sessions: list[Session], sidecar_url: str) -> LocalMemory:
    settings = {"HYGM_SIDECAR_URL": sidecar_url, "HYGM_LABEL_PREFIX": "", "HYGM_RECALL_INDEX": "false"}
    with temp_servers.memgraph(settings) as uri, Client.connect(uri) as client:
        Database(client).set_up()
        list(bulk_load.load(client, "demo", sessions))
        return LocalMemory.copy_of(client, "demo")


def embedded(sessions: list[Session], sidecar: SidecarCalls) -> LocalMemory:
    scratch = LocalMemory(Settings.from_env(recall_index=False), sidecar)
    scratch.ingest(sessions)
    return scratch


def _ingest(sessions: list[Session], sidecar_url: str) -> LocalMemory:
    if temp_servers.find_memgraph():
        try:
            scratch = on_memgraph(sessions, sidecar_url)
        except ModulesMissingError:
            warn("Memgraph could not load the modules; it may embed another version of Python than this one")
        else:
            say("Graph: a throwaway Memgraph, through CALL hygm.ingest.")
            return scratch
    say("Graph: the embedded host, since there is no Memgraph to use. It runs the same procedures.")
    return embedded(sessions, Sidecar(Settings.from_env(sidecar_url=sidecar_url)))
