"""The processes that run rules and bots, so that the server's own never does.

`pool.py` is the server's side, and the rest runs in a worker. They exchange lines of JSON. A job carries the
table's whole record, so any worker can take it, and what a worker keeps is only a cache. A picture follows
its reply after a tab, so that the server can pass it on unread.
"""
