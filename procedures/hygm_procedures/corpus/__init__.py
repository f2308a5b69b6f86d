"""The rules of a podcast corpus: its files, and the graph that they describe. Nothing here touches a graph.

An episode has up to three files, which are called its layers: `kg` (people, organisations and topics), `gi` (insights
and their quotes) and `bridge` (the identities that those two share).
"""
