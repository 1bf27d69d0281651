"""Tell people apart by their faces. None of it runs unless it is asked for."""
