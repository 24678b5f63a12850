"""Playing numbered games on threads, processes or a cluster, and resuming a run."""
