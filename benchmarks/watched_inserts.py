"""What our triggers add to an application's insert, on throwaway Memgraphs.

python benchmarks/watched_inserts.py
"""

import statistics
import time
from contextlib import ExitStack

from harness import conclude, report, server

from hygm_client import Client
from hygm_client.admin.database import Database
from hygm_client.admin.watched_labels.watch import Place, Watch

MOST = 1.5
ROUNDS, INSERTS = 200, 20
OWN = {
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
    "values on the message": (OWN, f"CREATE (:Message {VALUES})"),
    "user and session by path": (
        OWN | {"session_id": "-[:IN]->(:Chat).id", "user_id": "-[:IN]->(:Chat).owner"},
        f"MATCH (chat:Chat {{id: 1}}) CREATE (:Message {VALUES})-[:IN]->(chat)",
    ),
}


def seconds(client: Client, insert: str, managed: bool) -> float:
    """For some inserts, each its own transaction: the driver's managed kind, or a bare auto-commit."""
    with client.driver.session() as session:
        start = time.perf_counter()
        for _ in range(INSERTS):
            if managed:
                session.execute_write(lambda transaction: transaction.run(insert, text=TEXT).consume())
            else:
                session.run(insert, text=TEXT).consume()
        return time.perf_counter() - start


def compare(places: dict[str, str], insert: str, managed: bool) -> tuple[float, float]:
    """The medians without and with the triggers. The two servers take turns, to share any noise."""
    with ExitStack() as stack:
        plain, watched = clients = [stack.enter_context(server()) for _ in range(2)]
        Database(watched).set_up(Watch("Message", {name: Place.parse(each) for name, each in places.items()}, None, {}))
        for client in clients:
            client.query("CREATE INDEX ON :Chat(id)")
            client.query("CREATE (:Chat {id: 1, owner: 'ada'})")
        rounds = [(seconds(plain, insert, managed), seconds(watched, insert, managed)) for _ in range(ROUNDS)]
        queued = watched.query("MATCH (j:HygmJob {user_id: 'ada'}) RETURN count(j) AS jobs")[0]["jobs"]
        assert queued == ROUNDS * INSERTS, f"{queued} jobs were queued"
    return statistics.median(each[0] for each in rounds), statistics.median(each[1] for each in rounds)


if __name__ == "__main__":
    held = [
        report(f"{INSERTS} {'managed' if managed else 'auto-commit'} inserts, {name}", *compare(*case, managed), MOST)
        for managed in (True, False)
        for name, case in CASES.items()
    ]
    conclude(held)
