"""What GLiNER2's joint extraction computes for a model with a shared candidate pool, with less work."""
