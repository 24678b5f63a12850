"""The balance report: planning its run, and reading figures from the sums."""
