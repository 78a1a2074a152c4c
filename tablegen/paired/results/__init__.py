"""The printed tables for paired runs."""
