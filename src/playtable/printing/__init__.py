"""Components as files: print-and-play sheets, Tabletop Simulator objects, print shops' files."""
