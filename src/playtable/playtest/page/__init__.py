"""The balance report as one HTML page."""
