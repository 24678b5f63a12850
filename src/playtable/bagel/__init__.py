"""Games written in JSON, in the B.A.G.E.L. language, and their translation into Python rules.

This file imports nothing: a translated game needs `runtime` alone, and Pydantic is slow to import.
"""
