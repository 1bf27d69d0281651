"""Teach classifiers from labelled photos and clips, and find out how well they do."""
