"""Reading what the passes made of a root's `run`."""

from playtable.compiler.ir_text import format_function
from playtable.compiler.translation import translate


def translated(root):
    return translate(root, ["run"], None, has_pdep=False)


def text_of(root, name="run"):
    """The intermediate form of one of the root's methods."""
    functions = translated(root).module.reachability.bodies
    (function,) = (each for each in functions if each.name == getattr(root, name).__qualname__)
    return format_function(function)
