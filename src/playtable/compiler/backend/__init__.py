"""The typed intermediate form to a memory image and LLVM's assembly language."""
