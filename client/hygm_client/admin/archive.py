"""All that hygm holds on a user, as one JSON document, and back."""

import json
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from neo4j import Transaction

from hygm_client.arguments import sendable
from hygm_client.call import one_row
from hygm_client.client import Client
from hygm_client.results import Fact
from hygm_procedures.api.export_format import PAGE_TURNS
from hygm_procedures.api.procedures.archive import EXPORT_HEADER, EXPORT_SESSIONS, IMPORT_HEADER, IMPORT_SESSIONS
from hygm_procedures.core.errors import InvalidArgumentError, InvalidFileError, LimitExceededError
from hygm_procedures.core.ids import Id, checked_id
from hygm_procedures.core.job_states import NOT_DONE
from hygm_procedures.core.schema import check_format

PAGE_FACTS = 2000


def export_user(client: Client, user: Id, *, facts: bool = True) -> dict[str, Any]:
    """`facts` are there for a reader. They are derived, so an import does not need them."""

    def read(transaction: Transaction) -> dict[str, Any]:
        bound, sessions = client.using(transaction), []
        header = json.loads(bound.run(replace(one_row(EXPORT_HEADER, user), job_states=NOT_DONE)).page)
        if not header["versions"] and not header["jobs"]:
            raise InvalidArgumentError(f"hygm holds nothing on {user!r}; check the id, and whether it is an integer")
        after: str | None = ""
        while after is not None:
            page = bound.run(one_row(EXPORT_SESSIONS, user, after=after))
            sessions += json.loads(page.page)
            after = page.after
        document = dict(header) | {"sessions": sorted(sessions, key=lambda each: repr(each["session_id"]))}
        if facts:
            document["facts"] = [
                fact.model_dump(mode="json", exclude={"head_id", "tail_id", "cursor"})
                for fact in _all_facts(bound, user)
            ]
        return document

    return client.transact(read)


def _all_facts(client: Client, user: Id) -> Iterator[Fact]:
    """Read them in pages, so that the server never holds them all."""
    after = None
    while True:
        page = client.facts(user, history=True, stance="any", limit=PAGE_FACTS, after=after)
        yield from page
        if len(page) < PAGE_FACTS:
            return
        after = page[-1].cursor


def import_user(client: Client, document: object, user: Id | None = None) -> int:
    """Whole or not at all, under the id that it had unless another is given. Gives the number of turns."""
    if (
        not isinstance(document, dict)
        or type(document.get("hygm_format")) is not int
        or not isinstance(document.get("sessions"), list)
    ):
        raise InvalidFileError("this is no file of `hygm export`; for a chat file, use `hygm ingest`")
    try:
        sendable({name: value for name, value in document.items() if name != "facts"})
    except (InvalidArgumentError, LimitExceededError) as error:
        raise InvalidFileError("this is not as `hygm export` wrote it", *error.problems) from None
    check_format(document["hygm_format"], "file")
    owner = checked_id(document.get("user_id") if user is None else user, "user")
    header = json.dumps({name: value for name, value in document.items() if name not in ("sessions", "facts")})

    def write(transaction: Transaction) -> int:
        bound = client.using(transaction)
        bound.run(replace(one_row(IMPORT_HEADER, owner, page=header), job_states=NOT_DONE))
        calls = (
            one_row(IMPORT_SESSIONS, owner, page=each, is_copy=owner != document.get("user_id"))
            for each in pages(document["sessions"])
        )
        return sum(bound.run(call).turns for call in calls)

    return client.transact(write)


def pages(sessions: list[Any]) -> Iterator[str]:
    page, turns = [], 0
    for number, session in enumerate(sessions, 1):
        page.append(session)
        turns += len(session["turns"]) if isinstance(session, dict) and isinstance(session.get("turns"), list) else 0
        if turns >= PAGE_TURNS or number == len(sessions):
            yield json.dumps(page)
            page, turns = [], 0
