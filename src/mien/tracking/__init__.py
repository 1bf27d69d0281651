"""Finding faces, fitting landmarks and keeping ids."""
