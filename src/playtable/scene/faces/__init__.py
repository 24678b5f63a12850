"""The face of a card or tile: one drawing, made from its row, for the table, the report and paper."""
