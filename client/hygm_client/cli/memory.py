"""`hygm facts`, `recall`, `reindex`, `export` and `import`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, cast

import typer

from hygm_client.cli.options import (
    AnyUser,
    AsJson,
    IntegerId,
    Password,
    Uri,
    Username,
    Whose,
    connect,
    readings,
    user_id,
)
from hygm_client.terminal.printing import in_batches, note, progress, say, show, warn

if TYPE_CHECKING:
    from hygm_client.client import Client
    from hygm_client.results import Fact

app = typer.Typer()

AsOf = Annotated[str | None, typer.Option(help="As it was known at this time, such as 2024-03-01.")]


@app.command()
def facts(
    user: Whose,
    entity: Annotated[str | None, typer.Option(help="Only about this name or entity_id.")] = None,
    relation: Annotated[list[str] | None, typer.Option(help="Only this relation. Repeatable.")] = None,
    session: Annotated[str | None, typer.Option(help="Only what this session says.")] = None,
    as_of: AsOf = None,
    history: Annotated[bool, typer.Option("--history", help="Superseded facts too.")] = False,
    stance: Annotated[str, typer.Option(help="asserted, negated, planned, hypothetical or any.")] = "asserted",
    limit: Annotated[int | None, typer.Option(help="The most rows. [default: all]")] = None,
    after: Annotated[str | None, typer.Option(help="Start past the row with this cursor.")] = None,
    as_json: AsJson = False,
    integer_id: IntegerId = False,
    uri: Uri = None,
    username: Username = None,
    password: Password = None,
) -> None:
    """List what is known of a user, oldest first."""
    from hygm_client.terminal.fact_table import show_facts

    with connect(uri, username, password) as client:
        pages = [
            client.facts(
                user_id(user, integer_id),
                entity=entity,
                relation=relation or None,
                session_id=session_id,
                as_of=as_of,
                history=history,
                stance=stance,
                limit=limit,
                after=after,
            )
            for session_id in ([None] if session is None else readings(session))
        ]
    found = _merged(pages)[:limit]
    show_facts(found, as_json)
    if len(found) == limit and not as_json:
        note(f"For the next page, add --after {found[-1].cursor}")


def _merged(pages: list[list["Fact"]]) -> list["Fact"]:
    """Join the facts of the sessions 7 and '7'. Cursors sort as their rows do, and a fact that both state has one."""
    if len(pages) == 1:
        return pages[0]
    by_cursor: dict[str, Fact] = {}
    for page in pages:
        for fact in page:
            evidence = fact.evidence
            if fact.cursor in by_cursor:
                evidence = sorted(by_cursor[fact.cursor].evidence + evidence, key=lambda said: said.valid_at)
            by_cursor[fact.cursor] = fact.model_copy(update={"evidence": evidence})
    return [by_cursor[cursor] for cursor in sorted(by_cursor)]


@app.command()
def recall(
    user: Whose,
    text: Annotated[str, typer.Argument(help="A question, or what has just been said.")],
    limit: Annotated[int, typer.Option(help="The most rows.")] = 10,
    max_chars: Annotated[int, typer.Option(help="The most characters in their texts.")] = 4000,
    as_of: AsOf = None,
    since: Annotated[str | None, typer.Option(help="Only what was said from this time on.")] = None,
    until: Annotated[str | None, typer.Option(help="Only what was said up to this time.")] = None,
    now: Annotated[str | None, typer.Option(help='The time from which "last weekend" is counted.')] = None,
    session: Annotated[list[str] | None, typer.Option(help="Only this session. Repeatable.")] = None,
    role: Annotated[list[str] | None, typer.Option(help="Only this role's turns. Repeatable.")] = None,
    prompt: Annotated[bool, typer.Option("--prompt", help="Print a block for a prompt.")] = False,
    as_json: AsJson = False,
    integer_id: IntegerId = False,
    uri: Uri = None,
    username: Username = None,
    password: Password = None,
) -> None:
    """Find the facts and passages that bear on a text, best first."""
    from hygm_client.prompts import as_prompt, queued_in_words

    with connect(uri, username, password) as client:
        found = client.recall(
            user_id(user, integer_id),
            text,
            limit=limit,
            max_chars=max_chars,
            as_of=as_of,
            since=since,
            until=until,
            now=now,
            sessions=[each for given in session for each in readings(given)] if session else None,
            roles=role or None,
        )
    for row in found[:1]:
        for warning in row.warnings:
            warn(warning)
        if row.queued:
            warn(f"{queued_in_words(row.queued)} messages are still queued")
    if prompt:
        say(as_prompt(found))
        return
    show(
        found,
        as_json,
        Score=lambda row: f"{row.score:.2f}",
        Date=lambda row: row.valid_at.date(),
        Session=lambda row: row.session_id,
        Kind=lambda row: ("fact" if row.kind == "fact" else row.role) + " (superseded)" * row.superseded,
        Text=lambda row: row.text,
    )


@app.command()
def reindex(
    user: AnyUser = None,
    integer_id: IntegerId = False,
    uri: Uri = None,
    username: Username = None,
    password: Password = None,
) -> None:
    """Give recall the turns that its index lacks, as after a change of embedding model."""
    from hygm_client.admin.database import Database

    with connect(uri, username, password) as client:
        users = Database(client).users() if user is None else [user_id(user, integer_id)]
        say(f"Indexed {sum(_reindex(client, each) for each in users)} turns.")


@app.command()
def export(
    user: Whose,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="[default: standard output]")] = None,
    integer_id: IntegerId = False,
    uri: Uri = None,
    username: Username = None,
    password: Password = None,
) -> None:
    """Write all that hygm holds on a user as one JSON file."""
    from hygm_client.admin.archive import export_user
    from hygm_procedures.core.files import write_text

    with connect(uri, username, password) as client:
        document = export_user(client, user_id(user, integer_id))
    if output is None:
        print(json.dumps(document, indent=1))
    else:
        write_text(output, json.dumps(document, indent=1) + "\n")
        say(f"Wrote {len(document['sessions'])} sessions to {output}.")


@app.command("import")
def import_(
    file: Annotated[Path, typer.Argument(help="What `hygm export` wrote.")],
    user: Annotated[str | None, typer.Option(help="Restore it under another user_id.")] = None,
    integer_id: IntegerId = False,
    uri: Uri = None,
    username: Username = None,
    password: Password = None,
) -> None:
    """Restore a user, whole or not at all."""
    from hygm_client.admin.archive import import_user
    from hygm_procedures.core.errors import HygmError
    from hygm_procedures.core.files import read_json

    document = read_json(file)
    with connect(uri, username, password) as client:
        owner = None if user is None else user_id(user, integer_id)
        say(f"Restored {import_user(client, document, owner)} turns.")
        try:
            _reindex(client, cast(dict[str, str], document)["user_id"] if owner is None else owner)
        except HygmError as error:
            warn(f"recall will lack their meaning until `hygm reindex`: {error}")


def _reindex(client: "Client", user: str | int) -> int:
    with progress() as bar:
        return sum(done.turns for done in in_batches(bar, "Indexing", lambda: client.reindex(user)))
