"""What crosses between processes: turns, the sidecar's messages, exports, and each procedure's declaration."""
