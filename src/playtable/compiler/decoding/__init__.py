"""Reading a compiled program's state back as Python objects: the inverse of `backend/image.py`."""
