"""Compares a user's graph with a fresh build, and repairs it. It trusts nothing that it reads.

`inspection` runs the steps in this order:

1. `inventory` finds the user's nodes, by the rules in `ownership`.
2. `recovery` reads the turns, versions and corrections from them, as if they had been exported.
3. `fresh_build` imports that into a graph of its own, which gives the right entities and facts.
4. `indexes` checks the user's two indexes, and `comparison` compares the two graphs.

The stored properties are known from `store.memory.stored_nodes` and `api.export_format`, and are not listed here.
"""
