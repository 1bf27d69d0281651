"""Finding, checking, converting and running networks."""
