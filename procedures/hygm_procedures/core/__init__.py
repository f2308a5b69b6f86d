"""What everything else builds on: errors, settings, limits, ids, times and stored names."""
