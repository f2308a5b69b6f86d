"""`CALL hygm.*`: conversations as a typed, dated knowledge graph.

`user` is a `User` node, or a user id. `options` is an optional map.
"""

# Import nothing else here: a reload drops every module whose name starts like one of these.
import mgp

from hygm_procedures import calls
from hygm_procedures.memgraph import run

_INGESTED = mgp.Record(
    session=mgp.Vertex,
    session_id=mgp.Any,
    ontology_version=int,
    turns=int,
    skipped=int,
    mentions=int,
    entities=int,
    relations=int,
    dropped=mgp.Map,
    nonconformant_entities=int,
    nonconformant_relations=int,
    warnings=mgp.List[str],
)
_CORRECTED = mgp.Record(entity=mgp.Vertex, entity_id=str, text=str)
_FORGOTTEN = mgp.Record(
    sessions=int, turns=int, entities=int, relations=int, jobs=int, remaining=int, warnings=mgp.List[str]
)


@mgp.write_proc
def ingest(
    ctx: mgp.ProcCtx,
    user: mgp.Nullable[mgp.Any],
    session_id: mgp.Nullable[mgp.Any],
    turns: mgp.Nullable[mgp.Any],
    options: mgp.Nullable[mgp.Map] = None,
) -> _INGESTED:
    """Store a session's new turns, and write their entities and facts. Options: `started_at`, `append`."""
    return run(ctx, calls.ingest, user, session_id, turns, options)


@mgp.write_proc
def enqueue(
    ctx: mgp.ProcCtx,
    user: mgp.Nullable[mgp.Any],
    session_id: mgp.Nullable[mgp.Any],
    turns: mgp.Nullable[mgp.Any],
    options: mgp.Nullable[mgp.Map] = None,
) -> mgp.Record(job_id=str):
    """As `ingest`, but later, by the worker."""
    return run(ctx, calls.enqueue, user, session_id, turns, options)


@mgp.read_proc
def extract(
    ctx: mgp.ProcCtx,
    user: mgp.Nullable[mgp.Any],
    turns: mgp.Nullable[mgp.Any],
    options: mgp.Nullable[mgp.Map] = None,
) -> mgp.Record(
    head=str,
    head_type=str,
    relation=mgp.Nullable[str],
    tail=mgp.Nullable[str],
    tail_type=mgp.Nullable[str],
    confidence=float,
    evidence=mgp.Nullable[str],
    stance=mgp.Nullable[str],
    value=mgp.Nullable[mgp.Any],
    conformant=bool,
    turn=int,
):
    """What `ingest` would find, a row per fact or lone mention. Options: `version`, `started_at`."""
    return run(ctx, calls.extract, user, turns, options)


@mgp.write_proc
def reextract(ctx: mgp.ProcCtx, user: mgp.Nullable[mgp.Any], session_id: mgp.Nullable[mgp.Any]) -> _INGESTED:
    """Extract one session again, under the adopted version."""
    return run(ctx, calls.reextract, user, session_id)


@mgp.read_proc
def facts(ctx: mgp.ProcCtx, user: mgp.Nullable[mgp.Any], options: mgp.Nullable[mgp.Map] = None) -> mgp.Record(
    head=str,
    head_type=str,
    head_id=mgp.Nullable[str],
    head_node=mgp.Vertex,
    relation=str,
    tail=str,
    tail_type=str,
    tail_id=mgp.Nullable[str],
    tail_node=mgp.Vertex,
    value=mgp.Nullable[mgp.Any],
    value_end=mgp.Nullable[mgp.Any],
    unit=mgp.Nullable[str],
    currency=mgp.Nullable[str],
    stance=str,
    valid_at=mgp.Any,
    superseded=bool,
    superseded_at=mgp.Nullable[mgp.Any],
    confidence=float,
    evidence=mgp.List[mgp.Map],
    edge=mgp.Edge,
    cursor=str,
):
    """What is known, a row a fact. Options: `entity`, `relation`, `session_id`, `as_of`, `history`, `stance`.

    For a page of the rows, pass `limit`, and as `after` the `cursor` of the last row before it.
    """
    return run(ctx, calls.facts, user, options)


@mgp.read_proc
def recall(
    ctx: mgp.ProcCtx,
    user: mgp.Nullable[mgp.Any],
    text: mgp.Nullable[str],
    options: mgp.Nullable[mgp.Map] = None,
    jobs: mgp.Nullable[mgp.List[mgp.Vertex]] = None,
) -> mgp.Record(
    kind=str,
    text=str,
    score=float,
    valid_at=mgp.Any,
    superseded=bool,
    superseded_at=mgp.Nullable[mgp.Any],
    session_id=mgp.Any,
    turn_id=mgp.Any,
    role=str,
    turn=mgp.Vertex,
    queued=mgp.Nullable[int],
    warnings=mgp.List[str],
):
    """The facts and passages that bear on a text, best first. With the user's job nodes, it counts those `queued`.

    Options: `limit`, `max_chars`, `as_of`, `since`, `until`, `now`, `sessions`, `roles`, `signals`.
    """
    return run(ctx, calls.recall, user, text, options, jobs)


@mgp.write_proc
def reindex(ctx: mgp.ProcCtx, user: mgp.Nullable[mgp.Any], options: mgp.Nullable[mgp.Map] = None) -> mgp.Record(
    turns=int, remaining=int
):
    """Give `recall` the next turns that its index lacks. Repeat it until `remaining` is 0. Options: `limit`."""
    return run(ctx, calls.reindex, user, options)


@mgp.write_proc
def merge_entities(
    ctx: mgp.ProcCtx, user: mgp.Nullable[mgp.Any], keep: mgp.Nullable[mgp.Any], other: mgp.Nullable[mgp.Any]
) -> _CORRECTED:
    """Make two entities one, now and for later mentions. Each is a node or an `entity_id`."""
    return run(ctx, calls.merge_entities, user, keep, other)


@mgp.write_proc
def split_entity(
    ctx: mgp.ProcCtx, user: mgp.Nullable[mgp.Any], entity: mgp.Nullable[mgp.Any], session_ids: mgp.Nullable[mgp.Any]
) -> _CORRECTED:
    """Give an entity's mentions in these sessions a node of their own, and yield that."""
    return run(ctx, calls.split_entity, user, entity, session_ids)


@mgp.write_proc
def load_ontology(
    ctx: mgp.ProcCtx, user: mgp.Nullable[mgp.Any], source: str, options: mgp.Nullable[mgp.Map] = None
) -> mgp.Record(version=int, status=str, changed=bool, remaining=int, warnings=mgp.List[str]):
    """Store YAML, JSON or OWL text as the user's next version, and adopt it.

    Options: `adopt`, `replace`, `format`, `classes`, `properties`.
    """
    return run(ctx, calls.load_ontology, user, source, options)


@mgp.write_proc
def propose(
    ctx: mgp.ProcCtx, user: mgp.Nullable[mgp.Any], changes: mgp.Nullable[mgp.Any], options: mgp.Nullable[mgp.Map] = None
) -> mgp.Record(version=mgp.Nullable[int], changelog=mgp.List[mgp.Map], vetoed=mgp.List[mgp.Map]):
    """Store a candidate from a list of `{op, kind, label, into, ...}`. Options: `name`."""
    return run(ctx, calls.propose, user, changes, options)


@mgp.write_proc
def derive(ctx: mgp.ProcCtx, user: mgp.Nullable[mgp.Any], options: mgp.Nullable[mgp.Map] = None) -> mgp.Record(
    job_id=str
):
    """Queue a run that grows the user's ontology from their newest sessions."""
    return run(ctx, calls.derive, user, options)


@mgp.write_proc
def adopt(ctx: mgp.ProcCtx, user: mgp.Nullable[mgp.Any], version: int) -> mgp.Record(
    version=int, previous=int, relabelled_entities=int, relabelled_relations=int, remaining=int, queued=int
):
    """Adopt a candidate, or roll back to a superseded version, and relabel one batch."""
    return run(ctx, calls.adopt, user, version)


@mgp.write_proc
def reject(ctx: mgp.ProcCtx, user: mgp.Nullable[mgp.Any], version: int, reason: mgp.Nullable[str] = None) -> mgp.Record(
    version=int
):
    """Keep a candidate as rejected."""
    return run(ctx, calls.reject, user, version, reason)


@mgp.write_proc
def relabel(ctx: mgp.ProcCtx, user: mgp.Nullable[mgp.Any], options: mgp.Nullable[mgp.Map] = None) -> mgp.Record(
    entities=int, relations=int, remaining=int
):
    """Relabel the next batch. Repeat it until `remaining` is 0. Options: `limit`."""
    return run(ctx, calls.relabel, user, options)


@mgp.write_proc
def enforce(ctx: mgp.ProcCtx, user: mgp.Nullable[mgp.Any], options: mgp.Nullable[mgp.Map] = None) -> mgp.Record(
    nonconformant_entities=int, nonconformant_relations=int
):
    """Set and clear `ontology_conformant`. Options: `sessions`."""
    return run(ctx, calls.enforce, user, options)


@mgp.write_proc
def configure(ctx: mgp.ProcCtx, user: mgp.Nullable[mgp.Any], bounds: mgp.Nullable[mgp.Map] = None) -> mgp.Record(
    max_node_types=int,
    max_relation_types=int,
    retire_share=float,
    min_observations=int,
    substance_turns=int,
    substance_characters=int,
    review=bool,
):
    """Give a user their own bounds, and yield those in force. A null puts one back to the server's."""
    return run(ctx, calls.configure, user, bounds)


@mgp.read_proc
def versions(ctx: mgp.ProcCtx, user: mgp.Nullable[mgp.Any]) -> mgp.Record(
    version=int,
    status=str,
    based_on=mgp.Nullable[int],
    name=mgp.Nullable[str],
    created_at=mgp.Nullable[mgp.Any],
    node_types=int,
    relation_types=int,
    changelog=mgp.List[mgp.Map],
    reason=mgp.Nullable[str],
):
    """The user's versions, oldest first."""
    return run(ctx, calls.versions, user)


@mgp.read_proc
def diff(ctx: mgp.ProcCtx, user: mgp.Nullable[mgp.Any], a: int, b: int) -> mgp.Record(
    op=str, kind=str, label=str, into=mgp.Nullable[str], detail=mgp.Nullable[str]
):
    """What changes from version `a` to version `b`, a row each."""
    return run(ctx, calls.diff, user, a, b)


@mgp.read_proc
def ontology(ctx: mgp.ProcCtx, user: mgp.Nullable[mgp.Any], options: mgp.Nullable[mgp.Map] = None) -> mgp.Record(
    version=int, status=str, source=str
):
    """The adopted version as text. Options: `version`, `format`."""
    return run(ctx, calls.ontology, user, options)


@mgp.read_proc
def ontology_report(ctx: mgp.ProcCtx, user: mgp.Nullable[mgp.Any], options: mgp.Nullable[mgp.Map] = None) -> mgp.Record(
    version=int,
    sessions=int,
    turns=int,
    entities=int,
    relations=int,
    entity_counts=mgp.List[mgp.Map],
    relation_counts=mgp.List[mgp.Map],
    nonconformant_entities=int,
    nonconformant_relations=int,
    violations=mgp.List[mgp.Map],
    untyped_relations=int,
    unused_types=mgp.List[str],
    sessions_by_version=mgp.List[mgp.Map],
    top_entities=mgp.List[mgp.Map],
    likely_synonyms=mgp.List[mgp.Map],
    issues=mgp.List[str],
):
    """How well the user's graph and ontology fit each other. Options: `sessions`, `limit`."""
    return run(ctx, calls.ontology_report, user, options)


@mgp.write_proc
def forget(
    ctx: mgp.ProcCtx,
    user: mgp.Nullable[mgp.Any],
    session_id: mgp.Nullable[mgp.Any],
    options: mgp.Nullable[mgp.Map] = None,
    jobs: mgp.Nullable[mgp.List[mgp.Vertex]] = None,
) -> _FORGOTTEN:
    """Erase a session and its jobs. Repeat it until `remaining` is 0. Options: `turn_ids`, `limit`, `clear_cache`.

    `jobs` are the user's job nodes. Passing them spares it a search.
    """
    return run(ctx, calls.forget, user, session_id, options, jobs)


@mgp.write_proc
def forget_user(
    ctx: mgp.ProcCtx,
    user: mgp.Nullable[mgp.Any],
    options: mgp.Nullable[mgp.Map] = None,
    jobs: mgp.Nullable[mgp.List[mgp.Vertex]] = None,
) -> _FORGOTTEN:
    """As `forget`, for all that hygm holds on a user. Options: `limit`, `clear_cache`."""
    return run(ctx, calls.forget_user, user, options, jobs)


@mgp.read_proc
def jobs(
    ctx: mgp.ProcCtx, options: mgp.Nullable[mgp.Map] = None, jobs: mgp.Nullable[mgp.List[mgp.Vertex]] = None
) -> mgp.Record(
    job_id=str,
    kind=str,
    state=str,
    user_id=mgp.Nullable[mgp.Any],
    session_id=mgp.Nullable[mgp.Any],
    created_at=mgp.Any,
    attempts=int,
    error=mgp.Nullable[str],
):
    """The jobs that are not done. Options: `job_id`, `user_id`, `state`, `limit`."""
    return run(ctx, calls.jobs, options, jobs)


@mgp.read_proc
def status(ctx: mgp.ProcCtx) -> mgp.Record(check=str, ok=bool, detail=str):
    """The modules' version and settings, and whether the sidecar answers."""
    return run(ctx, calls.status)


@mgp.read_proc
def settings(ctx: mgp.ProcCtx) -> mgp.Record(name=str, value=str):
    """The `HYGM_*` settings that these modules run with."""
    return run(ctx, calls.settings)
