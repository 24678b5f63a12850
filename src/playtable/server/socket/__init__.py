"""What passes between a table and one page."""
