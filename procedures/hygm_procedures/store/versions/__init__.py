"""A user's ontology versions, and keeping the graph in line with the adopted one."""
