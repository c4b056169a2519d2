"""Each spider decides what to fetch next, and nothing else."""
