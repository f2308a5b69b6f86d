"""How much longer an ingest takes with the verifier than without it.

python benchmarks/verification_cost.py [MODEL]

The extractor is one of the default model's size with random weights, unless MODEL names another. The default model
found 1,004 relations in 26,000 words of LongMemEval, and finds a third more in our windows. A random one finds far
fewer, so labelled claims from real turns are supplied to make up that number. They are the costliest kind to verify,
since what a user says about themselves is read with its neighbouring sentences.
"""

import sys
from functools import partial
from urllib.request import urlopen

import claims
import full_size
import harness
import workloads
from prometheus_client.parser import text_string_to_metric_families

from hygm_client.local import temp_servers
from hygm_procedures.core.settings import OFF, Settings
from hygm_procedures.ontology.sources import starting_catalog

RELATIONS_PER_WORD = 1 / 20
SESSIONS = 3
MAX_RATIO = 2


def ingest_seconds(model: str, verifier: str, sessions: list[workloads.Turns], warm_up: workloads.Turns) -> float:
    """Return the time that it takes to ingest the sessions through a new sidecar, and print what was found."""
    with (
        temp_servers.sidecar(model, {"HYGM_VERIFIER": verifier}) as url,
        harness.server(HYGM_SIDECAR_URL=url) as client,
    ):
        client.ingest("warm-up", "s", warm_up)
        pairs_before = scored_pairs(url)
        seconds = sum(harness.timed(client.ingest, "ada", number, turns) for number, turns in enumerate(sessions))
        extractions = client.query("MATCH (t:Turn {user_id: 'ada'}) RETURN t.extraction AS json")
        relations = sum(row["json"].count('"head":') for row in extractions)
        words = workloads.word_count(sessions)
        supplied = claims.read_claims("tuning")[: max(0, round(words * RELATIONS_PER_WORD) - relations)]
        turns = [claim.turn | {"id": number} for number, claim in enumerate(supplied)]
        seconds += harness.timed(partial(client.ingest, verify=verifier != OFF), "ada", "claims", turns)
        pairs = scored_pairs(url) - pairs_before
    print(f"Verifier {verifier}: {words} words, {relations} relations found, {len(turns)} supplied, {pairs:.0f} pairs")
    return seconds


def scored_pairs(url: str) -> float:
    """Return how many pairs the sidecar's verifier has read."""
    with urlopen(f"{url}/metrics") as response:
        families = text_string_to_metric_families(response.read().decode())
    samples = [sample for family in families for sample in family.samples]
    return sum(
        sample.value
        for sample in samples
        if sample.name == "hygm_verifier_pairs_total" and sample.labels == {"source": "model"}
    )


def main() -> None:
    name = sys.argv[1] if len(sys.argv) > 1 else full_size.NAME
    all_sessions = workloads.sessions()
    sessions, warm_up = all_sessions[:SESSIONS], all_sessions[-1][:2]
    ontology = starting_catalog("default").active
    with full_size.checkpoint(name, ontology, workloads.texts(sessions)) as model:
        without = ingest_seconds(str(model.folder), OFF, sessions, warm_up)
        verified = ingest_seconds(str(model.folder), Settings.from_env().verifier, sessions, warm_up)
    harness.conclude([harness.report("An ingest, without and with the verifier", without, verified, MAX_RATIO)])


if __name__ == "__main__":
    main()
