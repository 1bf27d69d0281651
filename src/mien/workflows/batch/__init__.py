"""Many photos and videos to tables: here, in worker processes, or on a cluster."""
