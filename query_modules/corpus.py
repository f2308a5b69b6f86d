"""`CALL corpus.*`: podcast episodes as one grounded graph.

`corpus` is a corpus's name, or its `HygmCorpus` node. `options` is an optional map.
"""

# Import no other package here: a reload drops every module whose name starts like one of these.
import mgp

from hygm_procedures import calls
from hygm_procedures.api.procedures.corpus import ACROSS_SHOWS, EPISODES, EXPORT, LOAD, POSITIONS, REMOVE, REPORT
from hygm_procedures.memgraph import run
from hygm_procedures.signatures import fields_of


@mgp.write_proc
def load(
    ctx: mgp.ProcCtx,
    corpus: mgp.Nullable[mgp.Any],
    artifact: mgp.Nullable[mgp.Any],
    options: mgp.Nullable[mgp.Map] = None,
) -> fields_of(LOAD):
    """Store a KG, GI or bridge document in place of the episode's last. Options: `strict`, `transcript`, `segments`."""
    return run(ctx, calls.corpus.load, corpus, artifact, options)


@mgp.read_proc
def export(ctx: mgp.ProcCtx, corpus: mgp.Nullable[mgp.Any], episode_id: str, layer: str) -> fields_of(EXPORT):
    """An episode's `kg`, `gi` or `bridge` file, as JSON text."""
    return run(ctx, calls.corpus.export, corpus, episode_id, layer)


@mgp.read_proc
def episodes(ctx: mgp.ProcCtx, corpus: mgp.Nullable[mgp.Any]) -> fields_of(EPISODES):
    """The episodes, and which of their files have been loaded."""
    return run(ctx, calls.corpus.episodes, corpus)


@mgp.write_proc
def remove(ctx: mgp.ProcCtx, corpus: mgp.Nullable[mgp.Any], episode_id: str) -> fields_of(REMOVE):
    """Take out an episode's files, and all that no other episode gives."""
    return run(ctx, calls.corpus.remove, corpus, episode_id)


@mgp.read_proc
def report(ctx: mgp.ProcCtx, corpus: mgp.Nullable[mgp.Any], options: mgp.Nullable[mgp.Map] = None) -> fields_of(REPORT):
    """The corpus's size, how much of it is grounded, and what is wrong with it. Options: `limit`."""
    return run(ctx, calls.corpus.report, corpus, options)


@mgp.read_proc
def positions(ctx: mgp.ProcCtx, corpus: mgp.Nullable[mgp.Any], person: str, topic: str) -> fields_of(POSITIONS):
    """What a person said on a topic, oldest first, with their quotes. Each is an id or a name."""
    return run(ctx, calls.corpus.positions, corpus, person, topic)


@mgp.read_proc
def across_shows(ctx: mgp.ProcCtx, corpus: mgp.Nullable[mgp.Any], topic: str) -> fields_of(ACROSS_SHOWS):
    """The grounded insights on a topic's concept, by show and then by time."""
    return run(ctx, calls.corpus.across_shows, corpus, topic)
