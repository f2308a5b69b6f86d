"""The models that find entities and relations in a turn."""
