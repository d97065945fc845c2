"""A proxy on loopback, in front of a test's own daemon, that can drop its connections or stop forwarding."""

import contextlib
import socket
import threading


class Proxy:
    def __init__(self, port):
        self._target = ("127.0.0.1", port)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._sockets = []
        self._flowing = threading.Event()
        self._flowing.set()
        self._refusing = False
        self.url = f"http://127.0.0.1:{self._listener.getsockname()[1]}"
        threading.Thread(target=self._accept, daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.drop()
        _close(self._listener)

    def stall(self):
        """Every connection stays open, and nothing gets through."""
        self._flowing.clear()

    def drop(self):
        """Close every connection, losing what a stall held up, and each new one too."""
        self._refusing = True
        while self._sockets:
            _close(self._sockets.pop())
        self._flowing.set()

    def restore(self):
        self._refusing = False
        self._flowing.set()

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                client, _ = self._listener.accept()
                if self._refusing:
                    _close(client)
                    continue
                server = socket.create_connection(self._target)
                self._sockets += [client, server]
                for ends in ((client, server), (server, client)):
                    threading.Thread(target=self._forward, args=ends, daemon=True).start()

    def _forward(self, source, sink):
        with contextlib.suppress(OSError):
            while (data := source.recv(65536)) and self._flowing.wait():
                sink.sendall(data)
        self._flowing.wait()
        _close(sink)


def _close(connection):
    with contextlib.suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)
    connection.close()
