"""From a name, a file or a class to rules that are built for some players and options."""
