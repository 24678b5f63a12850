"""The routes: the lobby's pages, a table's page and socket, and JSON for programs."""
