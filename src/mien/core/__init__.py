"""The types and declarations that every other folder shares."""
