"""What the browser tests share: a server for the built site, and watched visits to it."""

import os
import shutil
import threading
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

PREFIX = "/some/book/"
UNFOLD = """async () => {
    for (const details of document.querySelectorAll("details")) details.open = true;
    for (const image of document.images) image.loading = "eager";
    await Promise.all([...document.images].map((image) => image.complete || image.decode()));
}"""
SERIOUS = """async (scope) => (await axe.run(scope, { resultTypes: ["violations"] })).violations
    .filter((found) => ["serious", "critical"].includes(found.impact))
    .map((found) => [found.id, found.nodes.slice(0, 3).map((node) => node.html)])"""
PHONE = {"width": 360, "height": 740}


def program(*names):
    found = next(filter(None, map(shutil.which, names)), None)
    if not found:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop(f"the browser tests need {names[0]} on the PATH")
    return found


class Handler(SimpleHTTPRequestHandler):
    def translate_path(self, path):
        return super().translate_path(path[len(PREFIX) - 1 :]) if path.startswith(PREFIX) else ""

    def handle(self):
        with suppress(ConnectionError):  # the browser has stopped listening
            super().handle()

    def copyfile(self, source, target):
        is_cut = self.server.cut and self.path.endswith(self.server.cut)
        content = source.read()
        target.write(content[: len(content) // 2] if is_cut else content)

    def end_headers(self):
        if self.server.cut is not None:
            self.send_header("Cache-Control", "no-store")
        super().end_headers()

    def log_message(self, *arguments):
        pass


@contextmanager
def serve(folder, cut=None):
    """Serve under a sub-path. The file whose name ends in `server.cut` breaks off half way."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        server.cut, server.address = cut, f"http://127.0.0.1:{server.server_port}{PREFIX}"
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


class Visits(ExitStack):
    """Opens pages, each as a new reader. On leaving, it asserts that nothing went wrong in them."""

    def __init__(self, browser, address):
        super().__init__()
        self.browser, self.address, self.trouble = browser, address, []
        self.callback(self.check)

    def check(self):
        assert not self.trouble, self.trouble

    def open(self, path, **settings):
        permissions = ["clipboard-read", "clipboard-write"]
        context = self.enter_context(self.browser.new_context(permissions=permissions, **settings))
        local, note = (self.address, "data:", "blob:"), self.trouble.append
        context.on("console", lambda message: message.type == "error" and note(message))
        context.on("weberror", lambda error: note(error.error))
        context.on("request", lambda request: request.url.startswith(local) or note(request))
        context.on("response", lambda response: response.status < 400 or note(response))
        # Leaving a page, or stopping Python, aborts what it was still loading.
        context.on("requestfailed", lambda request: "ABORTED" in request.failure or note(request))
        page = context.new_page()
        page.goto(self.address + path)
        return page
