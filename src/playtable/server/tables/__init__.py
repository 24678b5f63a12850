"""Live tables: what they hold, and how requests, bots and clocks change them."""
