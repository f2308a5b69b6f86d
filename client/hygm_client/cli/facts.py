"""`hygm facts`, which lists a user's facts."""

from typing import TYPE_CHECKING, Annotated

import typer

from hygm_client.cli.option_groups import expand_option_groups
from hygm_client.cli.options import AsJson, AsOf, Connection, UserArgument, possible_ids
from hygm_client.terminal.printing import note

if TYPE_CHECKING:
    from hygm_client.results import Fact

app = typer.Typer()


@app.command()
@expand_option_groups
def facts(
    *,
    user: UserArgument,
    entity: Annotated[str | None, typer.Option(help="Only facts about this name or entity_id.")] = None,
    relation: Annotated[list[str] | None, typer.Option(help="Only this relation. Repeatable.")] = None,
    session: Annotated[str | None, typer.Option(help="Only facts that this session states.")] = None,
    as_of: AsOf = None,
    held_at: Annotated[
        str | None, typer.Option(help="Only facts that held at this time, such as 2019-06-01, whenever they were said.")
    ] = None,
    history: Annotated[bool, typer.Option("--history", help="Include superseded facts.")] = False,
    stance: Annotated[str, typer.Option(help="asserted, negated, planned, hypothetical or any.")] = "asserted",
    limit: Annotated[int | None, typer.Option(help="The maximum number of rows. [default: all]")] = None,
    after: Annotated[str | None, typer.Option(help="Start after the row with this cursor.")] = None,
    as_json: AsJson = False,
    connection: Connection,
) -> None:
    """List what is known about a user, oldest first."""
    from hygm_client.terminal.fact_table import print_facts

    session_ids = [None] if session is None else possible_ids(session)
    pages = []
    with connection.open() as client:
        for session_id in session_ids:
            page = client.facts(
                user.id(),
                entity=entity,
                relation=relation or None,
                session_id=session_id,
                as_of=as_of,
                held_at=held_at,
                history=history,
                stance=stance,
                limit=limit,
                after=after,
            )
            pages.append(page)
    listed_facts = _merge_pages(pages)[:limit]
    print_facts(listed_facts, as_json)
    if len(listed_facts) == limit and not as_json:
        note(f"For the next page, add --after {listed_facts[-1].cursor}")


def _merge_pages(pages: list[list["Fact"]]) -> list["Fact"]:
    """Merge the facts of the sessions 7 and '7' into one page, in order.

    Cursors sort as their rows do. A fact that both sessions state has the same cursor in both pages, and is listed
    once, with the evidence from both.
    """
    if len(pages) == 1:
        return pages[0]
    facts_by_cursor: dict[str, Fact] = {}
    for page in pages:
        for fact in page:
            evidence = fact.evidence
            if fact.cursor in facts_by_cursor:
                evidence = facts_by_cursor[fact.cursor].evidence + evidence
                evidence.sort(key=lambda statement: statement.valid_at)
            facts_by_cursor[fact.cursor] = fact.model_copy(update={"evidence": evidence})
    return [facts_by_cursor[cursor] for cursor in sorted(facts_by_cursor)]
