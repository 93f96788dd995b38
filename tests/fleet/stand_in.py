"""A server on loopback that is not a daemon. It prints its port, then the path of each request."""
from http.server import BaseHTTPRequestHandler, HTTPServer


class Handler(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        print(self.path, flush=True)
        if self.path.startswith("/chunked"):
            ending = b"0\r\nTrailer: x\r\n\r\n" if self.path.startswith("/chunked/") else b""
            self.wfile.write(b"HTTP/1.1 200 OK\r\ntransfer-encoding: chunked\r\n\r\n"
                             b"a;x=y\r\n0123456789\r\n2\r\nab\r\n" + ending)
            return
        self.send_response(302 if self.path.startswith("/moved/") else 200)
        self.send_header("Location", "/elsewhere")
        self.send_header("Content-Length", "99" if self.path.startswith("/cut/") else "6")
        self.end_headers()
        self.wfile.write(b"<html>")

    def do_CONNECT(self) -> None:
        print("CONNECT", self.path, flush=True)
        self.send_error(403)

    def do_POST(self) -> None:
        self.close_connection = True


server = HTTPServer(("127.0.0.1", 0), Handler)
print(server.server_port, flush=True)
server.serve_forever()
