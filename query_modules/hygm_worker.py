"""`CALL hygm_worker.*`: the halves of long jobs that run inside Memgraph. Applications do not call these."""

# Import nothing else here: a reload drops every module whose name starts like one of these.
import mgp

from hygm_procedures import calls
from hygm_procedures.memgraph import run

_FORGOTTEN = mgp.Record(
    sessions=int,
    turns=int,
    entities=int,
    relations=int,
    jobs=int,
    remaining=int,
    warnings=mgp.List[str],
    obsolete=mgp.List[mgp.Any],
)
_PAGE = mgp.Record(page=str, after=mgp.Nullable[str])


@mgp.write_proc
def relabel(ctx: mgp.ProcCtx, user: mgp.Nullable[mgp.Any], options: mgp.Nullable[mgp.Map] = None) -> mgp.Record(
    entities=int, relations=int, remaining=int, obsolete=mgp.List[mgp.Any]
):
    """As `hygm.relabel`, but the same query must delete the `obsolete` edges and nodes, which is far faster."""
    return run(ctx, calls.leaving_deletions(calls.relabel), user, options)


@mgp.write_proc
def adopt(ctx: mgp.ProcCtx, user: mgp.Any, version: int) -> mgp.Record(
    version=int,
    previous=int,
    relabelled_entities=int,
    relabelled_relations=int,
    remaining=int,
    queued=int,
    obsolete=mgp.List[mgp.Any],
):
    """As `hygm.adopt`, but the same query must delete what is `obsolete`."""
    return run(ctx, calls.leaving_deletions(calls.adopt), user, version)


@mgp.write_proc
def forget(
    ctx: mgp.ProcCtx, user: mgp.Any, session_id: mgp.Any, options: mgp.Nullable[mgp.Map], jobs: mgp.List[mgp.Vertex]
) -> _FORGOTTEN:
    """As `hygm.forget`, but the same query must delete what is `obsolete`."""
    return run(ctx, calls.leaving_deletions(calls.forget), user, session_id, options, jobs)


@mgp.write_proc
def forget_user(
    ctx: mgp.ProcCtx, user: mgp.Any, options: mgp.Nullable[mgp.Map], jobs: mgp.List[mgp.Vertex]
) -> _FORGOTTEN:
    """As `hygm.forget_user`, but the same query must delete what is `obsolete`."""
    return run(ctx, calls.leaving_deletions(calls.forget_user), user, options, jobs)


@mgp.read_proc
def unread(
    ctx: mgp.ProcCtx, user: mgp.Any, session_id: mgp.Any, turns: mgp.Nullable[mgp.Any], options: mgp.Nullable[mgp.Map]
) -> mgp.Record(ontology=str, texts=mgp.List[str], passages=mgp.List[str]):
    """What the model must read before these turns, or with null this session's, can be committed."""
    return run(ctx, calls.unread, user, session_id, turns, options)


@mgp.read_proc
def read(
    ctx: mgp.ProcCtx, user: mgp.Any, session_id: mgp.Any, turns: mgp.Nullable[mgp.Any], options: mgp.Nullable[mgp.Map]
) -> mgp.Record(answers=str):
    """The model's answers on what is unread, without holding up the user's writes."""
    return run(ctx, calls.read, user, session_id, turns, options)


@mgp.write_proc
def commit(
    ctx: mgp.ProcCtx,
    user: mgp.Any,
    session_id: mgp.Any,
    turns: mgp.Nullable[mgp.Any],
    options: mgp.Nullable[mgp.Map],
    answers: str,
) -> mgp.Record(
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
):
    """Ingest or re-extract with the model's answers, unless they have gone stale."""
    return run(ctx, calls.commit, user, session_id, turns, options, answers)


@mgp.read_proc
def start_run(ctx: mgp.ProcCtx, user: mgp.Any) -> mgp.Record(delta=str):
    """A run's input, as JSON: the adopted version, its counts and the sessions past its watermark."""
    return run(ctx, calls.start_run, user)


@mgp.write_proc
def finish_run(ctx: mgp.ProcCtx, user: mgp.Any, finding: str) -> mgp.Record(version=int, status=str):
    """Store a run's candidate, and adopt or reject it."""
    return run(ctx, calls.finish_run, user, finding)


@mgp.read_proc
def read_episode(ctx: mgp.ProcCtx, corpus: mgp.Any, episode_id: str) -> mgp.Record(episode=str):
    """All that is stored about a corpus's episode, as JSON."""
    return run(ctx, calls.read_episode, corpus, episode_id)


@mgp.write_proc
def enrich_episode(ctx: mgp.ProcCtx, corpus: mgp.Any, episode_id: str, fingerprint: str, enriched: str) -> mgp.Record(
    episode_id=str
):
    """Store the enriched forms of an episode's files, unless it has changed since it was read."""
    return run(ctx, calls.enrich_episode, corpus, episode_id, fingerprint, enriched)


@mgp.read_proc
def export_header(ctx: mgp.ProcCtx, user: mgp.Any, jobs: mgp.List[mgp.Vertex]) -> _PAGE:
    """A user's versions, corrections and jobs, as JSON."""
    return run(ctx, calls.export_header, user, jobs)


@mgp.read_proc
def export_sessions(ctx: mgp.ProcCtx, user: mgp.Any, after: str) -> _PAGE:
    """Their next sessions, as JSON."""
    return run(ctx, calls.export_sessions, user, after)


@mgp.write_proc
def import_header(ctx: mgp.ProcCtx, user: mgp.Any, page: str, jobs: mgp.List[mgp.Vertex]) -> mgp.Record(turns=int):
    """Start a user's memory from an exported header."""
    return run(ctx, calls.import_header, user, page, jobs)


@mgp.write_proc
def import_sessions(ctx: mgp.ProcCtx, user: mgp.Any, page: str, is_copy: bool = False) -> mgp.Record(turns=int):
    """Add exported sessions to it."""
    return run(ctx, calls.import_sessions, user, page, is_copy)


@mgp.read_proc
def check(ctx: mgp.ProcCtx, user: mgp.Any, nodes: mgp.List[mgp.Vertex]) -> mgp.Record(problems=mgp.List[mgp.Map]):
    """What `repair` would mend. `nodes` are all of the user's. Unlike `hygm check`, it holds them in memory."""
    return run(ctx, calls.check, user, nodes)


@mgp.write_proc
def repair(ctx: mgp.ProcCtx, user: mgp.Any, nodes: mgp.List[mgp.Vertex]) -> mgp.Record(
    problems=mgp.List[mgp.Map], obsolete=mgp.List[mgp.Any]
):
    """Make the user's graph equal a fresh build. The same query must delete what is `obsolete`."""
    return run(ctx, calls.leaving_deletions(calls.repair), user, nodes)
