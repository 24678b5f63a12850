"""A web server on this computer that publishes sheets."""

import contextlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@contextlib.contextmanager
def publishing(pages):
    """Yield a server with a `url` and the paths `asked` for. A page is text, or a function of the request."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.asked.append(self.path)
            page = pages.get(self.path)
            with contextlib.suppress(ConnectionError):
                page(self) if callable(page) else self.answer(404 if page is None else 200, page or "")

        def answer(self, status, text="", **headers):
            self.send_response(status)
            for name, value in ({"Content_Length": len(text.encode())} | headers).items():
                self.send_header(name.replace("_", "-"), str(value))
            self.end_headers()
            self.wfile.write(text.encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url, server.asked = f"http://127.0.0.1:{server.server_port}", []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
