"""Derivation runs: proposing types, observing what they find, and the gate."""
