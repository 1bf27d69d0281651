"""Tables and marked-up media."""
