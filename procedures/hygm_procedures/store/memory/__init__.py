"""One user's sessions, turns, entities and facts in the graph."""
