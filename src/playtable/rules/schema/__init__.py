"""The description of a game's state, which every reader of a position shares.

`nodes` has the tree, `infer` builds it, and `project` reads a position through it for one seat. To infer it,
`reading` and `bodies` turn the rules' source into the graph of `flows`, by the rules in `operations` and
`standard_library`, and `shuffles` follows shuffled lists through that graph. `values` reads live ones.

A new kind of component needs a `Kind`, its class in `values` and in `flows.HOLDERS`, and a case in `project`.
Its form in a view, in text, on the table and in an observation then follows from that `Kind`.
"""
