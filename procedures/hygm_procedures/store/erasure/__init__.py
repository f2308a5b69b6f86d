"""Erasing turns, sessions and users for good."""
