"""What needs no installation: temporary servers, the in-process memory, the preview and the demo."""
