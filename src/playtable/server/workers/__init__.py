"""The processes that run rules and bots, so that the server's own never does.

`pool.py` is the server's side, and the rest runs in a worker. They exchange lines of JSON. What a worker
keeps is only a cache, so any worker can take any job, but one that has the table's state is preferred. Each
picture follows its reply after a tab, so that the server can pass it on unread.
"""
