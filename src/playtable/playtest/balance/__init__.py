"""The balance report: planning its run, reading figures from the sums, and saying what they show."""
