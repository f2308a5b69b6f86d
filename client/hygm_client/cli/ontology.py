"""`hygm ontology ...`"""

from operator import attrgetter
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from hygm_client.cli.options import AsJson, IntegerId, Password, Uri, User, Username, connect, user_id
from hygm_client.terminal import printing
from hygm_client.terminal.printing import in_batches, progress, say, warn

if TYPE_CHECKING:
    from hygm_client.client import Client

app = typer.Typer(no_args_is_help=True, help="Check, load, inspect and move between ontology versions.")

File = Annotated[str, typer.Argument(metavar="FILE", help="YAML, JSON or OWL, or a bundled ontology's name.")]
Classes = Annotated[list[str] | None, typer.Option("--class", help="Take only this OWL class. Repeatable.")]
Properties = Annotated[list[str] | None, typer.Option("--property", help="Take only this OWL property. Repeatable.")]


@app.command()
def validate(file: File, classes: Classes = None, properties: Properties = None) -> None:
    """Check an ontology, with no database."""
    from hygm_procedures.core.settings import Settings
    from hygm_procedures.ontology import sources
    from hygm_procedures.ontology.aggregation import size_warnings

    picked = (tuple(names) if names else None for names in (classes, properties))
    draft = sources.read(sources.text_of(file), None, *picked)
    for warning in (*draft.warnings, *size_warnings(draft.model, Settings.from_env())):
        warn(warning)
    say(f"Valid: {len(draft.model.entity_types)} node types and {len(draft.model.relation_types)} relation types.")


@app.command()
def load(
    file: File,
    user: Annotated[str | None, typer.Option(help="Whose ontology it is: a user_id.")] = None,
    all_users: Annotated[
        bool, typer.Option("--all-users", help="Everyone with a memory. Run again to resume.")
    ] = False,
    adopt: Annotated[bool, typer.Option(help="Adopt it, or leave it a candidate.")] = True,
    replace: Annotated[bool, typer.Option("--replace", help="Retire the learned types too.")] = False,
    classes: Classes = None,
    properties: Properties = None,
    integer_id: IntegerId = False,
    uri: Uri = None,
    username: Username = None,
    password: Password = None,
) -> None:
    """Store an ontology as the next version, adopt it, and relabel what it affects."""
    from hygm_client.admin.database import Database
    from hygm_procedures.ontology.sources import text_of

    if all_users == (user is not None):
        raise typer.BadParameter("give either --user or --all-users")
    source, results = text_of(file), []
    with connect(uri, username, password) as client, progress() as bar:
        users = Database(client).users() if user is None else [user_id(user, integer_id)]
        for each in bar.track(users, description="Users"):
            loaded = client.load_ontology(
                each, source, adopt=adopt, replace=replace, classes=classes, properties=properties
            )
            while loaded.remaining and client.relabel(each).remaining:
                pass
            results.append(loaded)
    for warning in dict.fromkeys(warning for each in results for warning in each.warnings):
        warn(warning)
    changed = sum(each.changed for each in results)
    if all_users:
        say(f"Loaded for {changed} users; {len(results) - changed} had it already.")
        say("For new users to start from it, set HYGM_DEFAULT_ONTOLOGY in Memgraph's environment.")
    else:
        say(f"Version {results[0].version}, {results[0].status}{'' if changed else ' already'}.")


@app.command()
def show(
    user: User,
    version: Annotated[int | None, typer.Option(help="[default: the adopted one]")] = None,
    format: Literal["yaml", "json", "turtle"] = "yaml",
    integer_id: IntegerId = False,
    uri: Uri = None,
    username: Username = None,
    password: Password = None,
) -> None:
    """Print a version, in a form that `load` reads."""
    with connect(uri, username, password) as client:
        say(client.ontology(user_id(user, integer_id), version=version, format=format).source.rstrip())


@app.command()
def diff(
    a: int,
    b: int,
    user: User,
    as_json: AsJson = False,
    integer_id: IntegerId = False,
    uri: Uri = None,
    username: Username = None,
    password: Password = None,
) -> None:
    """List what changes from version A to version B."""
    with connect(uri, username, password) as client:
        entries = client.diff(user_id(user, integer_id), a, b)
    columns = {"Change": "op", "Kind": "kind", "Label": "label", "Into": "into", "Detail": "detail"}
    printing.show(entries, as_json, **{name: attrgetter(field) for name, field in columns.items()})


@app.command()
def history(
    user: User,
    as_json: AsJson = False,
    integer_id: IntegerId = False,
    uri: Uri = None,
    username: Username = None,
    password: Password = None,
) -> None:
    """List a user's versions."""
    with connect(uri, username, password) as client:
        versions = client.versions(user_id(user, integer_id))
    printing.show(
        versions,
        as_json,
        Version=lambda each: each.version,
        Status=lambda each: each.status,
        Based_on=lambda each: each.based_on,
        Name=lambda each: each.name,
        Created=lambda each: each.created_at and f"{each.created_at:%F %R %z}",
        Changes=lambda each: len(each.changelog),
        Reason=lambda each: each.reason,
    )


@app.command()
def adopt(
    version: int,
    user: User,
    integer_id: IntegerId = False,
    uri: Uri = None,
    username: Username = None,
    password: Password = None,
) -> None:
    """Adopt a version, and finish relabelling. Run it again to resume."""
    with connect(uri, username, password) as client:
        _adopt(client, user_id(user, integer_id), version)


@app.command()
def rollback(
    user: User,
    to: Annotated[int | None, typer.Option(help="[default: the version that the adopted one builds on]")] = None,
    integer_id: IntegerId = False,
    uri: Uri = None,
    username: Username = None,
    password: Password = None,
) -> None:
    """Go back to an earlier version, and undo the relabelling."""
    from hygm_procedures.core.errors import UnknownVersionError

    owner = user_id(user, integer_id)
    with connect(uri, username, password) as client:
        if to is None:
            to = next(each.based_on for each in client.versions(owner) if each.status == "adopted")
        if to is None:
            raise UnknownVersionError("version 0 is adopted, and nothing comes before it")
        _adopt(client, owner, to)


def _adopt(client: "Client", user: str | int, version: int) -> None:
    adopted = client.adopt(user, version)
    entities, facts, remaining = adopted.relabelled_entities, adopted.relabelled_relations, adopted.remaining
    say(
        f"Version {version} is adopted"
        + (" already." if adopted.previous == version else f", in place of {adopted.previous}.")
    )
    if remaining:
        say(f"If this is interrupted, `hygm ontology adopt {version}` resumes it.")
        with progress() as bar:
            for batch in in_batches(bar, "Turns", lambda: client.relabel(user)):
                entities, facts = entities + batch.entities, facts + batch.relations
    say(f"Relabelled {entities} entities and {facts} facts.")
