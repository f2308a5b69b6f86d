"""`hygm install-modules`, `setup`, `doctor` and `uninstall`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from hygm_client.cli.options import AsJson, Password, Uri, Username, connect
from hygm_client.terminal.printing import say, show, warn

if TYPE_CHECKING:
    from hygm_client.admin.database import Collision, Database, Plan
    from hygm_client.admin.watched_labels.watch import Watch

app = typer.Typer()

_DEFAULT_PLACES = {name: name for name in ("text", "role", "at", "user_id", "session_id", "speaker")}
_PLACE = "With --watch: a property, or a path such as <-[:SENT]-(:User).user_id [default: {}]"


@app.command()
def install_modules(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Memgraph's --query-modules-directory.")],
    python: Annotated[str, typer.Option(help="The Python that Memgraph embeds.")] = "/usr/bin/python3",
) -> None:
    """Copy the query modules to where Memgraph loads them, and say what its Python lacks."""
    from hygm_client.admin import query_modules

    for copy in query_modules.install(folder):
        say(f"Wrote {copy}")
    if lacks := query_modules.lacking(python):
        say(f"{python} lacks {', '.join(lacks)}. As the user that runs Memgraph, run:")
        say(f"  {query_modules.pip_command(python)}")
        say("Then restart Memgraph, and run `hygm setup`.")
    else:
        say(f"{python} has all that they need. Run `CALL mg.load_all();` in Memgraph, then `hygm setup`.")


@app.command()
def setup(
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Print the statements, and change nothing.")] = False,
    watch: Annotated[
        str | None, typer.Option(metavar="LABEL", help="Follow the application's nodes with this label.")
    ] = None,
    text: Annotated[str | None, typer.Option(help=_PLACE.format("text"))] = None,
    role: Annotated[str | None, typer.Option(help=_PLACE.format("role"))] = None,
    time: Annotated[str | None, typer.Option(help=_PLACE.format("at"))] = None,
    user: Annotated[str | None, typer.Option(help=_PLACE.format("user_id"))] = None,
    session: Annotated[str | None, typer.Option(help=_PLACE.format("session_id"))] = None,
    speaker: Annotated[str | None, typer.Option(help=_PLACE.format("speaker"))] = None,
    key: Annotated[
        str | None, typer.Option("--id", help="A property that is unique among them. [default: the vertex id]")
    ] = None,
    where: Annotated[
        list[str] | None, typer.Option(metavar="NAME=VALUE", help="Only nodes with this value. Repeatable.")
    ] = None,
    backfill: Annotated[bool, typer.Option("--backfill", help="Also queue those that are already there.")] = False,
    unwatch: Annotated[
        str | None, typer.Option(metavar="LABEL", help="Stop following this label. Its turns are kept.")
    ] = None,
    grounding: Annotated[
        bool, typer.Option("--grounding", help="Add the triggers that keep a corpus's `grounded` right.")
    ] = False,
    uri: Uri = None,
    username: Username = None,
    password: Password = None,
) -> None:
    """Create the constraint, the indexes and any triggers that you ask for, and repair them. Safe to repeat."""
    from hygm_client.admin.database import Database

    places = {"text": text, "role": role, "at": time, "user_id": user, "session_id": session, "speaker": speaker}
    given = {name: place for name, place in places.items() if place is not None}
    if watch is None and (given or backfill or where or key is not None):
        raise typer.BadParameter(
            "--text, --role, --time, --user, --session, --speaker, --id, --where and --backfill need --watch"
        )
    watched = None if watch is None else _parse_watch(watch, given, key, where or [])
    # All the work is done before anything is printed, so that a closed pipe cannot stop it halfway.
    with connect(uri, username, password) as client:
        database = Database(client)
        run = database.plan if dry_run else database.set_up
        plan = run(watched, grounding=grounding, unwatch=unwatch)
        lines = _describe_plan(plan, dry_run)
        if watched and backfill and not dry_run:
            lines.append(f"// Queued {database.backfill(watched)} messages.")
        lines += _describe_collisions(database.collisions())
        warnings = _warnings(database, plan, watched, backfill)
    try:
        say("\n".join(lines))
    finally:
        for warning in warnings:
            warn(warning)


def _parse_watch(label: str, places: dict[str, str], key: str | None, where: list[str]) -> "Watch":
    from hygm_client.admin.watched_labels.watch import Place, Watch

    if not label:
        raise typer.BadParameter("the label is empty", param_hint="--watch")
    if any("=" not in condition for condition in where):
        raise typer.BadParameter("write it as NAME=VALUE", param_hint="--where")
    parsed = {name: Place.parse(place) for name, place in (_DEFAULT_PLACES | places).items()}
    return Watch(label, parsed, key, dict(condition.split("=", 1) for condition in where))


def _describe_plan(plan: "Plan", dry_run: bool) -> list[str]:
    lines = [change.statement() for change in plan.changes]
    if not lines:
        return ["// Already set up."]
    lines.append(f"// {'Would run' if dry_run else 'Ran'} {len(lines)} statements.")
    if plan.removes_grounding:
        verb = "Would remove" if dry_run else "Removed"
        lines.append(f"// {verb} the grounding triggers, because there is no corpus. --grounding asks for them.")
    return lines


def _describe_collisions(collisions: "list[Collision]") -> list[str]:
    lines = []
    for label, nodes, constraints in collisions:
        bound = f", and {constraints} constraints that would bind our nodes" if constraints else ""
        lines.append(f"// Collision: the label {label} is on {nodes} nodes that are not ours{bound}.")
    if collisions:
        lines += [
            "// hygm attaches memory to a User with the same user_id, and leaves the others alone, but your",
            "// queries on these labels will match its nodes too. To keep them apart, set HYGM_LABEL_PREFIX",
            "// in Memgraph's environment before the first ingest.",
        ]
    return lines


def _warnings(database: "Database", plan: "Plan", watch: "Watch | None", backfill: bool) -> list[str]:
    from hygm_client.admin.triggers import LOST_WATCH, NO_LOGIN, current_login
    from hygm_client.admin.watched_labels.watch import name_prefix

    warnings = []
    if any(plan.record.triggers.values()) and current_login(database.client) is None:
        warnings.append(NO_LOGIN)
    if plan.lost:
        warnings.append(LOST_WATCH)
    interrupted = plan.interrupted_watches
    if watch and backfill:
        interrupted = [name for name in interrupted if not name.startswith(name_prefix(watch.label))]
    if interrupted:
        warnings.append(
            "a watch's triggers had stopped running, so messages written since then were not queued; "
            "run `hygm setup` with its --watch options and --backfill"
        )
    if watch and not database.prefix() and any(hop.label == "User" for to in watch.places.values() for hop in to.hops):
        warnings.append(
            "your messages link to User nodes, as facts do, and such writes conflict; set HYGM_LABEL_PREFIX"
        )
    return warnings


@app.command()
def doctor(as_json: AsJson = False, uri: Uri = None, username: Username = None, password: Password = None) -> None:
    """Check the server, the modules, the indexes, the triggers, the sidecar and the model."""
    from hygm_client.admin.doctor import examine

    with connect(uri, username, password) as client:
        findings = list(examine(client))
    show(
        findings,
        as_json,
        Check=lambda each: each.check,
        Result=lambda each: each.result,
        Detail=lambda each: each.detail,
    )
    if any(each.result == "failed" for each in findings):
        raise typer.Exit(1)


@app.command()
def uninstall(
    data: Annotated[bool, typer.Option("--data", help="Also delete every user's memory.")] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first at a terminal.")] = False,
    uri: Uri = None,
    username: Username = None,
    password: Password = None,
) -> None:
    """Remove what `hygm setup` created, and nothing of the application's."""
    from hygm_client.admin.data_removal import delete_data
    from hygm_client.admin.database import Database

    if data and not yes and sys.stdin.isatty():
        typer.confirm("Delete every user's sessions, entities, facts and ontologies?", abort=True)
    # All the work is done before anything is printed, so that a closed pipe cannot stop it halfway.
    with connect(uri, username, password) as client:
        # The triggers go first, or they would queue jobs while those are being deleted.
        lines = [change.statement() for change in Database(client).uninstall()]
        if data:
            lines += [f"// Deleted {delete_data(client)} nodes.", "// Uninstalled."]
        else:
            lines.append("// Uninstalled. Users' memory is kept; --data deletes it.")
    say("\n".join(lines))
