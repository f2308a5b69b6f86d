"""The graph protocol, its two hosts, and the ways to find a node without Cypher."""
