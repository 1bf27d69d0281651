"""Pictures and clips made from faces."""
