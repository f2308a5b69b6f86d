"""Ways to look at a graph: one self-contained HTML page, and files for Memgraph Lab."""
