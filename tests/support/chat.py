"""A user's chat, written inline, whose turns are a month apart."""

import re
from itertools import count

from tests.support.turns import said


class Chat:
    """Ingests turns such as "[I|User] live in [Graz|Location]. >lives_in", the first on 10 January 2024."""

    def __init__(self, host, **options):
        self.host = host
        self._options = options
        self._months = count(1)

    def say(self, *marked_texts, role="user", session=None):
        """Ingest each turn in a session of its own, unless one is given. Return the last call's row."""
        for marked in marked_texts:
            month = next(self._months)
            text, labels = re.fullmatch(r"(.*?)((?: >\w+)*)", marked, re.DOTALL).groups()
            relations = [(label, 0, index + 1) for index, label in enumerate(re.findall(r"\w+", labels))]
            turn = said(text, *relations, role=role, id=month, at=f"2024-{month:02}-10T12:00:00Z")
            row = self.host.call("ingest", "ada", session or f"s{month}", [turn], self._options)
        return row

    def rows(self, **options):
        return self.host.rows("facts", "ada", options)

    def tails(self, **options):
        return [row["tail"] for row in self.rows(**options)]
