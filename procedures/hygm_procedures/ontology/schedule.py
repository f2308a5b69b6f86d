"""Decides when a growth run should look at a user's ontology."""

DELTA = 128
"""The most sessions that a run reads, and the most that lie between two runs."""


def is_due(sessions: int) -> bool:
    """Return whether a run is due once the user has this many sessions that count towards growth.

    Runs are due at 2, 4, 8 and so on up to 128 sessions, and then at every 128th.
    """
    if sessions < 2:
        return False
    is_power_of_two = sessions.bit_count() == 1
    return is_power_of_two or sessions % DELTA == 0
