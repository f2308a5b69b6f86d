"""The rules that make entities and facts from a turn's spans. Nothing here touches a graph.

Start with `turn_facts.build_facts`, which calls most of the other modules.
"""
