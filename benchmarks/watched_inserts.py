"""Measures what our triggers add to an application's insert, on temporary Memgraphs.

python benchmarks/watched_inserts.py
"""

import statistics
import time

from harness import conclude, report, server

from hygm_client import Client
from hygm_client.admin.database import Database
from hygm_client.admin.watched_labels.watch import Place, Watch

MAX_RATIO = 1.5
ROUNDS = 200
INSERTS = 20
ON_THE_MESSAGE = {
    "text": "text",
    "role": "role",
    "at": "at",
    "speaker": "speaker",
    "user_id": "user_id",
    "session_id": "session_id",
}
VALUES = "{text: $text, role: 'user', at: datetime(), user_id: 'ada', session_id: 's'}"
TEXT = "I visited Graz last spring, and would like to go again. " * 4
CASES = {
    "values on the message": (ON_THE_MESSAGE, f"CREATE (:Message {VALUES})"),
    "user and session by path": (
        ON_THE_MESSAGE | {"session_id": "-[:IN]->(:Chat).id", "user_id": "-[:IN]->(:Chat).owner"},
        f"MATCH (chat:Chat {{id: 1}}) CREATE (:Message {VALUES})-[:IN]->(chat)",
    ),
}


def seconds(client: Client, insert: str, managed: bool) -> float:
    """Return the time of `INSERTS` inserts. Each is its own transaction: a managed one, or an auto-commit."""
    with client.driver.session() as session:
        start = time.perf_counter()
        for _ in range(INSERTS):
            if managed:
                session.execute_write(lambda transaction: transaction.run(insert, text=TEXT).consume())
            else:
                session.run(insert, text=TEXT).consume()
        return time.perf_counter() - start


def compare(places: dict[str, str], insert: str, managed: bool) -> tuple[float, float]:
    """Return the median seconds without and with the triggers. The two servers take turns, to share any noise."""
    with server() as plain, server() as watched:
        parsed_places = {name: Place.parse(place) for name, place in places.items()}
        Database(watched).set_up(Watch("Message", parsed_places, None, {}))
        for client in (plain, watched):
            client.query("CREATE INDEX ON :Chat(id)")
            client.query("CREATE (:Chat {id: 1, owner: 'ada'})")
        plain_times = []
        watched_times = []
        for _ in range(ROUNDS):
            plain_times.append(seconds(plain, insert, managed))
            watched_times.append(seconds(watched, insert, managed))
        queued = watched.query("MATCH (j:HygmJob {user_id: 'ada'}) RETURN count(j) AS jobs")[0]["jobs"]
        assert queued == ROUNDS * INSERTS, f"{queued} jobs were queued"
    return statistics.median(plain_times), statistics.median(watched_times)


def main() -> None:
    passed = []
    for managed in (True, False):
        kind = "managed" if managed else "auto-commit"
        for name, (places, insert) in CASES.items():
            plain, watched = compare(places, insert, managed)
            passed.append(report(f"{INSERTS} {kind} inserts, {name}", plain, watched, MAX_RATIO))
    conclude(passed)


if __name__ == "__main__":
    main()
