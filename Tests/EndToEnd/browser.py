"""Debian's Chromium, with a screen the size of a phone's."""

import contextlib
import shutil

from harness import PATIENCE
from playwright.sync_api import sync_playwright

PHONE = {"width": 360, "height": 740}


class Browser:
    def __init__(self, chromium):
        self.chromium = chromium
        self.complaints = []
        self.requests = []

    def open(self, url, **options):
        """A tab that shares nothing with the others. The options are Playwright's for a context."""
        page = self.chromium.new_context(**{"viewport": PHONE} | options).new_page()
        page.set_default_timeout(PATIENCE * 1000)
        page.on("console", self._note)
        page.on("pageerror", lambda error: self.complaints.append(error.message))
        page.on("request", lambda request: self.requests.append(request.url))
        page.goto(url)
        return page

    def _note(self, message):
        # Chromium also reports a page's own 4xx status, which is no fault of the page.
        if message.type == "error" and "responded with a status" not in message.text:
            self.complaints.append(message.text)


@contextlib.contextmanager
def browsing():
    """Fails at the end if a script threw or a page broke its own Content-Security-Policy."""
    program = shutil.which("chromium")
    assert program, "install Debian's chromium"
    with sync_playwright() as playwright:
        # Chromium's sandbox needs privileges that a container lacks.
        chromium = playwright.chromium.launch(executable_path=program, args=["--no-sandbox"])
        with contextlib.closing(chromium):
            browser = Browser(chromium)
            yield browser
            assert browser.complaints == []
