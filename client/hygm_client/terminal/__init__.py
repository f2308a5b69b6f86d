"""Printing to a terminal, and surviving Ctrl-C or a closed pipe."""
