"""The `hygm ontology` commands: `validate`, `load`, `show`, `diff`, `history`, `adopt` and `rollback`."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from hygm_client.cli.option_groups import expand_option_groups
from hygm_client.cli.options import AsJson, Connection, IntegerId, UserFilter, UserOption
from hygm_client.terminal.printing import say, warn
from hygm_client.terminal.progress import progress_bar, run_batches
from hygm_client.terminal.tables import print_results

if TYPE_CHECKING:
    from hygm_client.client import Client
    from hygm_client.results import Loaded
    from hygm_procedures.core.ids import Id

app = typer.Typer(no_args_is_help=True, help="Check, load, inspect and move between ontology versions.")


@dataclass(frozen=True)
class _OntologyFile:
    """The option group that names an ontology, and the parts to take from an OWL file."""

    file: Annotated[str, typer.Argument(metavar="FILE", help="YAML, JSON or OWL, or a bundled ontology's name.")]
    classes: Annotated[list[str] | None, typer.Option("--class", help="Take only this OWL class. Repeatable.")] = None
    properties: Annotated[
        list[str] | None, typer.Option("--property", help="Take only this OWL property. Repeatable.")
    ] = None

    def read_text(self) -> str:
        from hygm_procedures.ontology import sources

        return sources.text_of(self.file)


@app.command()
@expand_option_groups
def validate(*, ontology: _OntologyFile) -> None:
    """Check an ontology, with no database."""
    from hygm_procedures.core.settings import Settings
    from hygm_procedures.ontology import sources
    from hygm_procedures.ontology.aggregation import size_warnings

    classes = tuple(ontology.classes) if ontology.classes else None
    properties = tuple(ontology.properties) if ontology.properties else None
    draft = sources.read(ontology.read_text(), None, classes, properties)
    for warning in (*draft.warnings, *size_warnings(draft.model, Settings.from_env())):
        warn(warning)
    say(f"Valid: {len(draft.model.entity_types)} node types and {len(draft.model.relation_types)} relation types.")


@app.command()
@expand_option_groups
def load(
    *,
    user: Annotated[str | None, typer.Option(help="Whose ontology it is: a user_id.")] = None,
    all_users: Annotated[
        bool, typer.Option("--all-users", help="Load it for everyone with a memory. Run again to resume.")
    ] = False,
    adopt: Annotated[bool, typer.Option(help="Adopt it, or leave it a candidate.")] = True,
    replace: Annotated[bool, typer.Option("--replace", help="Retire the learned types too.")] = False,
    ontology: _OntologyFile,
    integer_id: IntegerId = False,
    connection: Connection,
) -> None:
    """Store an ontology as the next version, adopt it, and relabel what it affects."""
    if all_users == (user is not None):
        raise typer.BadParameter("give either --user or --all-users")
    source = ontology.read_text()
    results = []
    with connection.open() as client, progress_bar() as bar:
        user_ids = UserFilter(user, integer_id).matching_ids(client)
        for user_id in bar.track(user_ids, description="Users"):
            loaded = client.load_ontology(
                user_id, source, adopt=adopt, replace=replace, classes=ontology.classes, properties=ontology.properties
            )
            remaining = loaded.remaining
            while remaining:
                remaining = client.relabel(user_id).remaining
            results.append(loaded)
    _print_loaded(results, all_users)


def _print_loaded(results: "list[Loaded]", all_users: bool) -> None:
    warnings = [warning for loaded in results for warning in loaded.warnings]
    for warning in dict.fromkeys(warnings):
        warn(warning)
    if all_users:
        changed = sum(loaded.changed for loaded in results)
        say(f"Loaded for {changed} users; {len(results) - changed} had it already.")
        say("For new users to start from it, set HYGM_DEFAULT_ONTOLOGY in Memgraph's environment.")
    elif results[0].changed:
        say(f"Version {results[0].version}, {results[0].status}.")
    else:
        say(f"Version {results[0].version}, {results[0].status} already.")


@app.command()
@expand_option_groups
def show(
    *,
    user: UserOption,
    version: Annotated[int | None, typer.Option(help="The version to print. [default: the adopted one]")] = None,
    format: Literal["yaml", "json", "turtle"] = "yaml",
    connection: Connection,
) -> None:
    """Print a version, in a form that `load` reads."""
    with connection.open() as client:
        ontology = client.ontology(user.id(), version=version, format=format)
    say(ontology.source.rstrip())


@app.command()
@expand_option_groups
def diff(*, a: int, b: int, user: UserOption, as_json: AsJson = False, connection: Connection) -> None:
    """List what changes from version A to version B."""
    with connection.open() as client:
        changes = client.diff(user.id(), a, b)
    print_results(
        changes,
        as_json,
        {
            "Change": lambda change: change.op,
            "Kind": lambda change: change.kind,
            "Label": lambda change: change.label,
            "Into": lambda change: change.into,
            "Detail": lambda change: change.detail,
        },
    )


@app.command()
@expand_option_groups
def history(*, user: UserOption, as_json: AsJson = False, connection: Connection) -> None:
    """List a user's versions."""
    with connection.open() as client:
        versions = client.versions(user.id())
    print_results(
        versions,
        as_json,
        {
            "Version": lambda version: version.version,
            "Status": lambda version: version.status,
            "Based on": lambda version: version.based_on,
            "Name": lambda version: version.name,
            "Created": lambda version: f"{version.created_at:%F %R %z}" if version.created_at else None,
            "Changes": lambda version: len(version.changelog),
            "Reason": lambda version: version.reason,
        },
    )


@app.command()
@expand_option_groups
def adopt(*, version: int, user: UserOption, connection: Connection) -> None:
    """Adopt a version, and finish relabelling. Run it again to resume."""
    with connection.open() as client:
        _adopt_and_relabel(client, user.id(), version)


@app.command()
@expand_option_groups
def rollback(
    *,
    user: UserOption,
    to: Annotated[
        int | None, typer.Option(help="The version to go back to. [default: the one that the adopted one is based on]")
    ] = None,
    connection: Connection,
) -> None:
    """Go back to an earlier version, and undo the relabelling."""
    user_id = user.id()
    with connection.open() as client:
        version = _version_before_adopted(client, user_id) if to is None else to
        _adopt_and_relabel(client, user_id, version)


def _version_before_adopted(client: "Client", user_id: "Id") -> int:
    """Return the number of the version that the adopted one is based on."""
    from hygm_procedures.core.errors import UnknownVersionError

    adopted = next(version for version in client.versions(user_id) if version.status == "adopted")
    if adopted.based_on is None:
        raise UnknownVersionError("version 0 is adopted, and nothing comes before it")
    return adopted.based_on


def _adopt_and_relabel(client: "Client", user_id: "Id", version: int) -> None:
    """Adopt a version, relabel in batches whatever that one call left over, and print the totals."""
    adopted = client.adopt(user_id, version)
    if adopted.previous == version:
        say(f"Version {version} is adopted already.")
    else:
        say(f"Version {version} is adopted, in place of {adopted.previous}.")
    entities = adopted.relabelled_entities
    facts = adopted.relabelled_relations
    if adopted.remaining:
        say(f"If this is interrupted, `hygm ontology adopt {version}` resumes it.")
        with progress_bar() as bar:
            for batch in run_batches(bar, "Turns", lambda: client.relabel(user_id)):
                entities += batch.entities
                facts += batch.relations
    say(f"Relabelled {entities} entities and {facts} facts.")
