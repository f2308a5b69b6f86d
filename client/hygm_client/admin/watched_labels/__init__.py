"""Watched labels: triggers that queue a job whenever the application creates, edits or deletes a message node."""
