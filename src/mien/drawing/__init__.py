"""Overlays on pictures."""
