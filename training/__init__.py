"""One seeded recipe for each weight file that mien ships."""
