"""Goes just past each limit, under caps on memory and processor time.

For each call that is refused, it prints a line of JSON: the case's name, the error and the number of nodes written.
"""

import json
import multiprocessing
import resource

from hygm_procedures.core import limits
from hygm_procedures.core.errors import HygmError
from tests.support.hosts import Embedded

MOST_BYTES = 1_500_000_000
MOST_SECONDS = 60
RDF = '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">{}</rdf:RDF>'
SPAN = {"label": "Topic", "start": 0, "end": 1}
# In these two, each definition doubles the one before it.
ALIASES = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))
ENTITIES = '<!ENTITY e0 "ha">' + "".join(f'<!ENTITY e{n + 1} "&e{n};&e{n};">' for n in range(40))


def ingest(*turns):
    return "ingest", "ada", "s", list(turns)


def ontology(source):
    return "load_ontology", "ada", source


def artifact(properties):
    return "load", "shows", f'{{"nodes": [{{"properties": {properties}}}]}}'


CASES = {
    "turn length": lambda: ingest({"text": "x" * (limits.TURN_CHARACTERS + 1)}),
    "turns a call": lambda: ingest(*[{"text": "x"}] * (limits.CALL_TURNS + 1)),
    "characters a call": lambda: ingest(*[{"text": "x" * 10**6}] * (limits.CALL_CHARACTERS // 10**6), {"text": "x"}),
    "spans a turn": lambda: ingest({"text": "x", "entities": [SPAN] * (limits.TURN_SPANS + 1)}),
    "relations a turn": lambda: ingest({"text": "x", "relations": [{"head": 0, "tail": 0}] * (limits.TURN_SPANS + 1)}),
    "span": lambda: ingest({"text": "x" * 2000, "entities": [SPAN | {"end": limits.NAME_CHARACTERS + 1}]}),
    "speaker": lambda: ingest({"text": "x", "speaker": "x" * (limits.NAME_CHARACTERS + 1)}),
    "ontology length": lambda: ontology("#" * (limits.ONTOLOGY_CHARACTERS + 1)),
    "types": lambda: ontology(json.dumps({"entity_types": [{}] * (limits.ONTOLOGY_TYPES + 1)})),
    "OWL types": lambda: ontology(
        "@prefix : <http://example.org/> . @prefix owl: <http://www.w3.org/2002/07/owl#> ."
        + "".join(f":T{n} a owl:Class ." + "\n" for n in range(limits.ONTOLOGY_TYPES + 1))
    ),
    "YAML nesting": lambda: ontology("[" * (limits.NESTING + 1) + "]" * (limits.NESTING + 1)),
    "YAML aliases": lambda: ontology(ALIASES),
    "YAML aliases of long text": lambda: ontology(f"[&a {'x' * 50_000}{', *a' * 100}]"),
    "XML nesting": lambda: ontology(RDF.format("<a>" * limits.NESTING + "</a>" * limits.NESTING)),
    "XML entities": lambda: ontology(f"<!DOCTYPE r [{ENTITIES}]>" + RDF.format("&e40;")),
    "XML entities used often": lambda: ontology(
        f'<!DOCTYPE r [<!ENTITY e "{"x" * 1000}">]>' + RDF.format("&e;" * 5001)
    ),
    "Turtle nesting": lambda: ontology("@prefix : <http://example.org/> . :a :b " + "[ :c " * 5000 + ":d" + "]" * 5000),
    "changes": lambda: ("propose", "ada", [{"op": "retire", "kind": "node", "label": "A"}] * (limits.CHANGES + 1)),
    "artifact length": lambda: ("load", "shows", " " * (limits.ARTIFACT_CHARACTERS + 1)),
    "artifact nesting": lambda: artifact("[" * (limits.NESTING - 2) + "]" * (limits.NESTING - 2)),
}


def run_under_caps(case):
    resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (MOST_SECONDS, MOST_SECONDS))
    host = Embedded()
    try:
        host.call(*CASES[case]())
    except HygmError as error:
        print(json.dumps([case, str(error), len(host.picture().nodes())]))


def main():
    # Each case has a process and caps of its own. A fork need not import our modules again.
    for case in CASES:
        process = multiprocessing.get_context("fork").Process(target=run_under_caps, args=(case,), name=case)
        process.start()
        process.join()


if __name__ == "__main__":
    main()
