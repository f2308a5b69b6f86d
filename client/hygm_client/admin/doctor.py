"""Checks an installation from the server outwards, and says what to do about each failure."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from hygm_client.admin.database import Database, Plan
from hygm_client.admin.triggers import LOST_WATCH, NO_LOGIN, current_login
from hygm_client.client import Client
from hygm_procedures import __version__
from hygm_procedures.api.waiting_room import question_places
from hygm_procedures.core.errors import HygmError, LoginFailedError

OLDEST_MEMGRAPH = (3, 6)


class Finding(NamedTuple):
    check: str
    result: Literal["ok", "warning", "failed"]
    detail: str


def examine(client: Client) -> Iterator[Finding]:
    try:
        version = client.query("SHOW VERSION")[0]["version"]
    except HygmError as error:
        yield Finding("login" if isinstance(error, LoginFailedError) else "server", "failed", str(error))
        return
    recent = tuple(map(int, re.findall(r"\d+", version)[:2])) >= OLDEST_MEMGRAPH
    yield _finding("server", recent, f"Memgraph {version}", "upgrade to {}.{} or later".format(*OLDEST_MEMGRAPH))
    flags = {row["name"]: row["current_value"] for row in client.query("SHOW CONFIG")}
    yield from _storage(client, flags)
    yield from _setup(client)
    yield from _modules(client, flags)


def _finding(check: str, ok: bool, detail: str, advice: str) -> Finding:
    return Finding(check, "ok", detail) if ok else Finding(check, "failed", f"{detail}; {advice}")


def _storage(client: Client, flags: dict[str, str]) -> Iterator[Finding]:
    # Light edges always have properties, whatever the other flag shows.
    on = "true" in (flags["storage_properties_on_edges"], flags.get("storage_light_edge"))
    advice = "restart Memgraph with --storage-properties-on-edges=true"
    yield _finding("edge properties", on, "on" if on else "off", advice)
    mode = _mode(client)
    advice = "calls are all or nothing only under IN_MEMORY_TRANSACTIONAL and SNAPSHOT_ISOLATION, so set those"
    yield _finding("transactions", mode == ("IN_MEMORY_TRANSACTIONAL", "SNAPSHOT_ISOLATION"), ", ".join(mode), advice)


def _mode(client: Client) -> tuple[str, str]:
    """From 3.11 on, the bare query gives only what the server started with, and each database has its own."""

    def shown(scope: str) -> dict[str, str]:
        return {row["storage info"]: row["value"] for row in client.query(f"SHOW STORAGE INFO{scope}")}

    if "storage_mode" in (info := shown("")):
        return info["storage_mode"], info["global_isolation_level"]
    info = shown(" ON CURRENT DATABASE")
    return info["storage_mode"], info["storage_isolation_level"]


def _setup(client: Client) -> Iterator[Finding]:
    try:
        plan = Database(client).plan()
    except HygmError as error:
        yield Finding("indexes", "failed", str(error))
        return
    missing = sum(change.verb == "CREATE" for change in plan.indexes)
    yield _finding("indexes", not missing, f"{missing or 'none'} missing", "run `hygm setup`")
    yield _triggers(client, plan)


def _triggers(client: Client, plan: Plan) -> Finding:
    problems = []
    if ownerless := sorted(plan.found.ownerless):
        problems.append(f"{', '.join(ownerless)} have no owner, and fail the writes that fire them; run `hygm setup`")
    if absent := sorted(plan.found.absent(plan.record.triggers)):
        problems.append(f"{', '.join(absent)} are missing; run `hygm setup`")
    if plan.lost:
        problems.append(LOST_WATCH)
    if problems:
        return Finding("triggers", "failed", "; ".join(problems))
    if unneeded := sorted(plan.found.live.keys() - plan.record.triggers.keys()):
        return Finding("triggers", "warning", f"{', '.join(unneeded)} are not needed; run `hygm setup` to remove them")
    if not plan.record.triggers:
        return Finding("triggers", "ok", "none needed")
    if current_login(client) is None:
        return Finding("triggers", "warning", NO_LOGIN)
    return Finding("triggers", "ok", f"{len(plan.record.triggers)}, each with an owner")


def _modules(client: Client, flags: dict[str, str]) -> Iterator[Finding]:
    try:
        checks = {each.check: each for each in client.status()}
        settings = {each.name: each.value for each in client.settings()}
    except HygmError as error:
        yield Finding("modules", "failed", str(error))
        return
    version = checks.pop("version").detail
    advice = f"this command is {__version__}, so install the same version on both sides"
    yield _finding("modules", version.split()[0] == __version__, version, advice)
    for check in checks.values():
        yield Finding(check.check.replace("_", " "), "ok" if check.ok else "failed", check.detail)
    workers, waiters = int(flags["bolt_num_workers"]), int(settings["HYGM_SIDECAR_WAITERS"])
    places = waiters + question_places(waiters)
    detail = f"{workers}, of which {min(workers, places)} may wait for the sidecar"
    if workers > places:
        yield Finding("bolt workers", "ok", detail)
    else:
        enough = max(2 * waiters, places + 1)
        advice = f"other queries can stall, so start Memgraph with --bolt-num-workers={enough} --scheduler=asio"
        yield Finding("bolt workers", "warning", f"{detail}; {advice}")
