"""The one reader of an author's source, for the schema, secrecy, repeatability and the checks at load.

`authors` says which code is the author's, `reach` finds the functions that others lead to, and `top_level`
the statements that made a global. A function's syntax, and what it changes, come from `compiler.code`.
"""
