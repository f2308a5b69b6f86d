"""Runs the demo with the best graph and model that are available, and says which they are."""

from pathlib import Path

from hygm_client.admin.database import Database
from hygm_client.client import Client
from hygm_client.local import temp_servers
from hygm_client.local.local_memory import LocalMemory
from hygm_client.local.models import temporary_sidecar
from hygm_client.readers import Session, bulk_load, read_sessions
from hygm_client.terminal.fact_table import print_facts
from hygm_client.terminal.printing import say, warn
from hygm_client.view import conversations, page
from hygm_procedures.api.sidecar_client import Sidecar, SidecarCalls
from hygm_procedures.core.errors import ModulesMissingError
from hygm_procedures.core.settings import Settings

SAMPLE = Path(__file__).with_name("sample.json")


def run_demo(page_path: Path) -> None:
    """Ingest the sample, print its facts, and write a page that shows them."""
    sessions = read_sessions(SAMPLE)
    with temporary_sidecar(Settings.from_env()) as sidecar_url:
        memory = _ingest_on_best_graph(sessions, sidecar_url)
    facts = memory.facts()
    say(f"\n{len(facts)} facts from {len(sessions)} sessions of {SAMPLE.name}:\n")
    print_facts(facts, as_json=False)
    page.write(page_path, conversations.scene_of(memory, "A year of chats"))


def ingest_on_memgraph(sessions: list[Session], sidecar_url: str) -> LocalMemory:
    """Ingest the sessions into a temporary Memgraph, and return a copy of the result."""
    environment = {"HYGM_SIDECAR_URL": sidecar_url, "HYGM_LABEL_PREFIX": "", "HYGM_RECALL_INDEX": "false"}
    with temp_servers.memgraph(environment) as uri, Client.connect(uri) as client:
        Database(client).set_up()
        list(bulk_load.load(client, "demo", sessions))
        return LocalMemory.copy_of(client, "demo")


def ingest_in_memory(sessions: list[Session], sidecar: SidecarCalls) -> LocalMemory:
    """Ingest the sessions into a graph in this process, and return it."""
    memory = LocalMemory(Settings.from_env(recall_index=False), sidecar)
    memory.ingest(sessions)
    return memory


def _ingest_on_best_graph(sessions: list[Session], sidecar_url: str) -> LocalMemory:
    """Ingest on Memgraph if one is installed and can load the modules, and otherwise in memory. Print which."""
    if temp_servers.find_memgraph():
        try:
            memory = ingest_on_memgraph(sessions, sidecar_url)
        except ModulesMissingError:
            warn("Memgraph could not load the modules; it may embed another version of Python than this one")
        else:
            say("Graph: a temporary Memgraph, through CALL hygm.ingest.")
            return memory
    say("Graph: in memory, since there is no Memgraph to use. It runs the same procedures.")
    return ingest_in_memory(sessions, Sidecar(Settings.from_env(sidecar_url=sidecar_url)))
