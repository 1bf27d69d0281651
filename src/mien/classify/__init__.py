"""Run a taught classifier: its features, its decider, its file and its stage."""
