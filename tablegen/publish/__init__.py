"""What the project publishes, made from its own public API."""
