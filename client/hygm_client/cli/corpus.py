"""`hygm corpus ...`"""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from hygm_client.cli.options import Password, Uri, Username, connect
from hygm_client.terminal.printing import note, progress, say, tracking, warn

if TYPE_CHECKING:
    from hygm_client.client import Client

app = typer.Typer(no_args_is_help=True, help="Hold podcast episodes as one grounded graph.")

Corpus = Annotated[str, typer.Option(help="The corpus's name.")]
Folder = Annotated[Path, typer.Argument(metavar="DIR")]
Ner = Annotated[bool, typer.Option(help="Match parts of names too, and add the organisations that are missing.")]
Detail = Annotated[str | None, typer.Option(help="[default: from --feed]")]


@app.command("import")
def import_(
    folder: Folder,
    corpus: Corpus = "default",
    strict: Annotated[bool, typer.Option("--strict", help="Refuse legacy files instead of migrating them.")] = False,
    uri: Uri = None,
    username: Username = None,
    password: Password = None,
) -> None:
    """Load every KG, GI and bridge file under a folder, with their transcripts."""
    from hygm_client.corpus.folders import artifact_files, import_file
    from hygm_procedures.core import errors

    bad = (errors.InvalidArtifactError, errors.InvalidFileError, errors.LegacyArtifactError, errors.NewerFormatError)
    files, totals = artifact_files(folder), Counter[str]()
    within = folder if folder.is_dir() else folder.parent
    with connect(uri, username, password) as client, progress() as bar:
        for path in bar.track(files, description="Files"):
            try:
                loaded = import_file(client, corpus, path, within, strict=strict)
                totals.update(loaded=1, changed=loaded.changed, migrated=loaded.migrated)
            except bad as error:
                warn(f"skipped {path}: {error}")
        if totals["loaded"]:
            _add_grounding(client)
    say(f"Loaded {totals['loaded']} of {len(files)} files: {totals['changed']} new or changed.")
    if totals["migrated"]:
        say(f"{totals['migrated']} were legacy files, and were migrated.")
    if totals["loaded"] < len(files):
        raise typer.Exit(1)


@app.command()
def export(
    folder: Folder, corpus: Corpus = "default", uri: Uri = None, username: Username = None, password: Password = None
) -> None:
    """Write every episode's files into a folder."""
    from hygm_client.corpus.folders import export_episode

    with connect(uri, username, password) as client, progress() as bar:
        episodes = _episode_ids(client, corpus)
        for episode_id in bar.track(episodes, description="Episodes"):
            export_episode(client, corpus, episode_id, folder)
    say(f"Wrote {len(episodes)} episodes to {folder}.")


@app.command()
def report(corpus: Corpus = "default", uri: Uri = None, username: Username = None, password: Password = None) -> None:
    """Print the corpus's size, and what is wrong with it."""
    with connect(uri, username, password) as client:
        _episode_ids(client, corpus)
        found = client.corpus_report(corpus)
    say(f"{found.nodes} nodes ({', '.join(f'{each.count} {each.label}' for each in found.node_counts)}).")
    say(f"{found.edges} edges. {found.grounded} insights are grounded, and {found.ungrounded} are not.")
    for issue in found.issues:
        say(issue)


@app.command()
def enrich(
    corpus: Corpus = "default",
    ner: Ner = True,
    similarity: Annotated[
        float | None, typer.Option(min=0, max=1, help="How alike two topics of one concept are. [default: 0.7]")
    ] = None,
    uri: Uri = None,
    username: Username = None,
    password: Password = None,
) -> None:
    """Add mentions, topics, concepts and positions, and give each show one id."""
    with connect(uri, username, password) as client:
        _episode_ids(client, corpus)
        _enrich(client, corpus, ner, similarity)


@app.command()
def ingest(
    transcript: Annotated[Path, typer.Argument(metavar="FILE", help="SRT, WebVTT or Podcasting 2.0 JSON.")],
    corpus: Corpus = "default",
    feed: Annotated[Path | None, typer.Option(help="A saved RSS feed that has the episode.")] = None,
    episode: Annotated[str | None, typer.Option(help="Its guid or title in the feed.")] = None,
    title: Detail = None,
    podcast: Annotated[str | None, typer.Option(help="The show's title. [default: from --feed]")] = None,
    date: Annotated[
        str | None, typer.Option(help="When it was published, as 2024-03-01. [default: from --feed]")
    ] = None,
    rss_url: Detail = None,
    episode_id: Annotated[str | None, typer.Option(help="[default: its guid, or a hash of the above]")] = None,
    host: Annotated[
        list[str] | None, typer.Option(help="Repeatable. [default: from --feed, or who speaks first]")
    ] = None,
    guest: Annotated[list[str] | None, typer.Option(help="Repeatable. Other speakers are guests too.")] = None,
    llm_url: Annotated[str | None, typer.Option(help="Draft insights here. [default: HYGM_LLM_URL]")] = None,
    llm_model: Annotated[str | None, typer.Option(help="[default: HYGM_LLM_MODEL]")] = None,
    enrich: Annotated[bool, typer.Option(help="Enrich the corpus afterwards.")] = True,
    ner: Ner = True,
    uri: Uri = None,
    username: Username = None,
    password: Password = None,
) -> None:
    """Add an episode from its transcript, in place of any with its id."""
    from dataclasses import replace

    from hygm_client.corpus import authoring, details, ingesting, transcripts
    from hygm_procedures.api.sidecar_client import Sidecar
    from hygm_procedures.core.settings import Settings
    from hygm_procedures.core.times import parse_time

    try:
        published = parse_time(date) if date else None
    except ValueError as error:
        raise typer.BadParameter(str(error), param_hint="--date") from None
    known = details.read_feed(feed, episode, transcript) if feed else details.Details()
    given = details.Details(
        episode_id,
        title,
        published,
        podcast=podcast,
        rss_url=rss_url,
        hosts=tuple(host or ()),
        guests=tuple(guest or ()),
    )
    known = replace(known, **{name: value for name, value in vars(given).items() if value})
    author = authoring.Author(transcripts.read_transcript(transcript), known, transcript.name)
    if author.hosts and not known.hosts:
        warn(f"taking {author.hosts[0]['properties']['name']}, who speaks first, for the host; see --host")
    settings = Settings.from_env(llm_url=llm_url, llm_model=llm_model)
    with connect(uri, username, password) as client:
        client.label_prefix()  # A server that is down should say so before the models have done their work.
        with progress() as bar:
            gi = ingesting.ingest(client, corpus, author, Sidecar(settings), settings, tracking(bar))
        _add_grounding(client)
        grounded = authoring.grounding_of(gi)
        insights = f"{grounded[True]} grounded and {grounded[False]} ungrounded insights"
        say(f"Wrote {author.episode_id}, with {insights if settings.llm_url else 'no insights, which need --llm-url'}.")
        if enrich:
            _enrich(client, corpus, ner, None)


def _add_grounding(client: "Client") -> None:
    from neo4j.exceptions import Neo4jError

    from hygm_client.admin.database import Database
    from hygm_client.admin.triggers import NO_LOGIN, current_login

    try:
        added = Database(client).add_grounding()
    except Neo4jError as error:  # A login that may write need not be allowed to manage triggers.
        warn(f"could not add the grounding triggers, so run `hygm setup --grounding`: {error.message}")
        return
    if added:
        note("Added the triggers that keep `grounded` right when you edit evidence in Cypher.")
        if current_login(client) is None:
            warn(NO_LOGIN)


def _episode_ids(client: "Client", corpus: str) -> list[str]:
    from hygm_procedures.core.errors import UnknownEpisodeError

    if not (found := client.corpus_episodes(corpus)):
        raise UnknownEpisodeError(f"the corpus {corpus!r} has no episodes; check --corpus")
    return [each.episode_id for each in found]


def _enrich(client: "Client", corpus: str, ner: bool, similarity: float | None) -> None:
    from hygm_client.corpus import enrichment, topics
    from hygm_procedures.api.sidecar_client import Sidecar
    from hygm_procedures.core.settings import Settings

    sidecar, alike = Sidecar(Settings.from_env()), topics.SIMILARITY if similarity is None else similarity
    with progress() as bar:
        episodes, changed = enrichment.enrich(client, corpus, sidecar, sidecar if ner else None, alike, tracking(bar))
    say(f"Enriched {episodes} episodes, of which {changed} changed.")
