"""The only code that reads or writes a graph.

Each part imports only those before it: `graph`, `jobs`, `memory`, `recall`, `writer`, `versions`, `corrections`,
`erasure` and `archive`, `check`.
"""
