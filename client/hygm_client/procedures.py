"""Each procedure's signature, written once for both clients."""

import dataclasses
from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any, Literal, TypedDict, Unpack

from hygm_client import lookups, results
from hygm_client.call import NOBODY, Call, in_a_session, many, one
from hygm_client.prompts import as_prompt
from hygm_procedures.core.ids import Id, checked_id
from hygm_procedures.core.job_states import NOT_DONE, STATES, JobState
from hygm_procedures.core.settings import Bounds
from hygm_procedures.ontology.syntax import Syntax

Turns = str | Sequence[Mapping[str, Any]]


class RecallOptions(TypedDict, total=False):
    limit: int | None
    max_chars: int | None
    as_of: date | str | None
    since: date | str | None
    until: date | str | None
    now: date | str | None
    sessions: Sequence[Id] | None
    roles: Sequence[str] | None
    signals: Sequence[Literal["words", "meaning", "facts"]] | None


def ingest(
    user: Id | None, session_id: Id, turns: Turns, *, started_at: date | str | None = None, append: Id | None = None
) -> Call[results.Ingested]:
    """Store a session's new turns, and write their entities and facts.

    `append` is a request id of yours. These turns are then new even if they repeat earlier ones, and the same id
    again stores nothing.
    """
    options = {"started_at": started_at, "append": append}
    return in_a_session(results.Ingested, "hygm.ingest", "write", user, session_id, turns=turns, options=options)


def enqueue(
    user: Id | None, session_id: Id, turns: Turns, *, started_at: date | str | None = None, append: Id | None = None
) -> Call[results.Queued]:
    """As `ingest`, but later, by the worker. It conflicts with nothing."""
    options = {"started_at": started_at, "append": append}
    return in_a_session(results.Queued, "hygm.enqueue", "read", user, session_id, turns=turns, options=options)


def extract(user: Id | None, turns: Turns, *, version: int | None = None) -> Call[list[results.Extracted]]:
    """What `ingest` would find, without storing it."""
    if user is None:
        return many(results.Extracted, "hygm.extract", NOBODY, user=None, turns=turns, options={"version": version})
    return many(results.Extracted, "hygm.extract", user, turns=turns, options={"version": version})


def reextract(user: Id, session_id: Id) -> Call[results.Ingested]:
    """Extract one session again, under the adopted version."""
    return one(results.Ingested, "hygm.reextract", "write", user, session=checked_id(session_id, "session_id"))


def facts(
    user: Id,
    *,
    entity: str | None = None,
    relation: str | Sequence[str] | None = None,
    session_id: Id | None = None,
    as_of: date | str | None = None,
    history: bool = False,
    stance: str | Sequence[str] = "asserted",
    limit: int | None = None,
    after: str | None = None,
) -> Call[list[results.Fact]]:
    """What is known, oldest first. `entity` is a name or an `entity_id`.

    For a page, pass `limit`, and as `after` the `cursor` of the last fact before it.
    """
    options = {
        "entity": entity,
        "relation": relation,
        "session_id": session_id,
        "as_of": as_of,
        "history": history,
        "stance": stance,
        "limit": limit,
        "after": after,
    }
    return many(results.Fact, "hygm.facts", user, options=options)


def recall(user: Id, text: str, **options: Unpack[RecallOptions]) -> Call[list[results.Recalled]]:
    """The facts and passages that bear on a text, best first."""
    call = many(results.Recalled, "hygm.recall", user, text=text, options=options)
    return dataclasses.replace(call, counting_queued=True)


def recall_prompt(user: Id, text: str, **options: Unpack[RecallOptions]) -> Call[str]:
    """As `recall`, rendered as a block for a prompt. It is empty when nothing bears on the text."""
    return recall(user, text, **options).then(as_prompt)


def reindex(user: Id, *, limit: int | None = None) -> Call[results.Reindexed]:
    """Give `recall` the next turns that its index lacks. Repeat it until `remaining` is 0."""
    return one(results.Reindexed, "hygm.reindex", "write", user, options={"limit": limit})


def merge_entities(user: Id, keep: str, other: str) -> Call[results.Corrected]:
    """Make two entities one, now and for later mentions. Each is an `entity_id`."""
    return one(results.Corrected, "hygm.merge_entities", "write", user, keep=keep, other=other)


def split_entity(user: Id, entity: str, session_ids: Sequence[Id]) -> Call[results.Corrected]:
    """Give an entity's mentions in these sessions a node of their own."""
    return one(results.Corrected, "hygm.split_entity", "write", user, entity=entity, sessions=session_ids)


def load_ontology(
    user: Id,
    source: str,
    *,
    adopt: bool = True,
    replace: bool = False,
    format: Syntax | None = None,
    classes: Sequence[str] | None = None,
    properties: Sequence[str] | None = None,
) -> Call[results.Loaded]:
    """Store an ontology's text as the user's next version."""
    options = {"adopt": adopt, "replace": replace, "format": format, "classes": classes, "properties": properties}
    return one(results.Loaded, "hygm.load_ontology", "write", user, source=source, options=options)


def propose(user: Id, changes: Sequence[Mapping[str, Any]], *, name: str | None = None) -> Call[results.Proposed]:
    """Store a candidate with these changes."""
    return one(results.Proposed, "hygm.propose", "write", user, changes=changes, options={"name": name})


def derive(user: Id) -> Call[results.Queued]:
    """Queue a run that grows the user's ontology from their newest sessions."""
    return one(results.Queued, "hygm.derive", "read", user)


def adopt(user: Id, version: int) -> Call[results.Adopted]:
    """Adopt a candidate, or roll back to a superseded version, and relabel one batch."""
    call = one(results.Adopted, "hygm_worker.adopt", "write", user, version=version)
    return dataclasses.replace(call, deleting="obsolete")


def reject(user: Id, version: int, reason: str | None = None) -> Call[results.Rejected]:
    """Keep a candidate as rejected."""
    return one(results.Rejected, "hygm.reject", "write", user, version=version, reason=reason)


def relabel(user: Id, *, limit: int = 20_000) -> Call[results.Relabelled]:
    """Relabel the next batch. It deletes in Cypher, so it can take larger ones than `hygm.relabel` should."""
    call = one(results.Relabelled, "hygm_worker.relabel", "write", user, options={"limit": limit})
    return dataclasses.replace(call, deleting="obsolete")


def enforce(user: Id, *, sessions: Sequence[Id] | None = None) -> Call[results.Enforced]:
    """Set and clear `ontology_conformant`."""
    return one(results.Enforced, "hygm.enforce", "write", user, options={"sessions": sessions})


def configure(user: Id, **bounds: float | None) -> Call[Bounds]:
    """Give a user their own bounds, and get those in force. None puts one back to the server's."""
    return one(Bounds, "hygm.configure", "write", user, bounds=bounds)


def versions(user: Id) -> Call[list[results.Version]]:
    """The user's versions, oldest first."""
    return many(results.Version, "hygm.versions", user)


def diff(user: Id, a: int, b: int) -> Call[list[results.Entry]]:
    """What changes from version `a` to version `b`."""
    return many(results.Entry, "hygm.diff", user, a=a, b=b)


def ontology(
    user: Id, *, version: int | None = None, format: Literal["yaml", "json", "turtle"] = "yaml"
) -> Call[results.OntologySource]:
    """A version as text: the adopted one, unless another is named."""
    options = {"version": version, "format": format}
    return one(results.OntologySource, "hygm.ontology", "read", user, options=options)


def ontology_report(
    user: Id, *, sessions: Sequence[Id] | None = None, limit: int | None = None
) -> Call[results.Report]:
    """How well the user's graph and ontology fit each other."""
    return one(results.Report, "hygm.ontology_report", "read", user, options={"sessions": sessions, "limit": limit})


def forget(
    user: Id | None,
    session_id: Id,
    *,
    turn_ids: Sequence[Id] | None = None,
    limit: int | None = None,
    clear_cache: bool = False,
) -> Call[results.Forgotten]:
    """Erase a session, or some of its turns, and their jobs. Repeat it until `remaining` is 0."""
    options = {"turn_ids": turn_ids, "limit": limit, "clear_cache": clear_cache}
    call = in_a_session(results.Forgotten, "hygm_worker.forget", "write", user, session_id, options=options)
    return dataclasses.replace(call, deleting="obsolete", job_states=STATES, job_filter="j.session_id = $session")


def forget_user(user: Id, *, limit: int = 5000, clear_cache: bool = False) -> Call[results.Forgotten]:
    """Erase all that hygm holds on a user. Repeat it until `remaining` is 0."""
    options = {"limit": limit, "clear_cache": clear_cache}
    return dataclasses.replace(
        one(results.Forgotten, "hygm_worker.forget_user", "write", user, options=options),
        deleting="obsolete",
        job_states=STATES,
        owner=lookups.of_a_user_to_erase,
        extra_parameters={"most_turns": _usable_limit(limit, 500) + 1},
    )


def jobs(
    *, job_id: str | None = None, user_id: Id | None = None, state: JobState | None = None, limit: int | None = None
) -> Call[list[results.Job]]:
    """The jobs that are not done, or those with this id or state."""
    options = {"job_id": job_id, "user_id": user_id, "state": state, "limit": limit}
    return dataclasses.replace(
        many(results.Job, "hygm.jobs", NOBODY, options=options),
        job_states=(state,) if state else STATES if job_id else NOT_DONE,
        job_filter=" AND ".join(f"($options.{n} IS NULL OR j.{n} = $options.{n})" for n in ("job_id", "user_id")),
        extra_parameters={"most_jobs": _usable_limit(limit, 1000)},
    )


def _usable_limit(limit: object, default: int) -> int:
    """Return a number that Cypher's LIMIT accepts. It is left to the procedure to refuse a bad one."""
    return min(limit, 2**31) if isinstance(limit, int) and limit > 0 else default


def status() -> Call[list[results.Check]]:
    """The modules' version and settings, and whether the sidecar answers."""
    return many(results.Check, "hygm.status", NOBODY)


def settings() -> Call[list[results.Setting]]:
    """The settings that the modules run with."""
    return many(results.Setting, "hygm.settings", NOBODY)


def prefix_in(found: list[results.Setting]) -> str:
    return next(each.value for each in found if each.name == "HYGM_LABEL_PREFIX")
