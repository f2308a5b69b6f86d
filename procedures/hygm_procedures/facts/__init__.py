"""The rules that make entities and facts from a turn's spans. Nothing here touches a graph.

They run in two stages. Before a turn is stored, `judging`, `verification` and `dates` decide what each relation means,
and the outcome is kept in its extraction. `turn_facts.build_facts` then builds entities and facts from that, whenever
the graph needs them, and `superseding/` works out when each ends.
"""
