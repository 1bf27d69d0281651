"""Maths over time."""
