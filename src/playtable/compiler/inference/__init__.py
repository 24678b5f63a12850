"""What is known about types: from annotations, from live objects, and from the code lowered so far."""
