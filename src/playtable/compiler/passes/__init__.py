"""Rewrites of the intermediate form that need to know the whole program, and so are beyond LLVM."""
