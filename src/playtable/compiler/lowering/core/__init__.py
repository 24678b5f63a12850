"""The builder, the frames and variables that it tracks, and the worklist of functions."""
