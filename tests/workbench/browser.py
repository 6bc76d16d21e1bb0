"""Starts prpy app and drives its page in headless Chromium."""

import base64
import contextlib
import re
import shutil
import signal
import subprocess
import sys

CHROMIUM = next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--no-first-run",
]
WINDOW = {"viewport": {"width": 1440, "height": 1000}, "reduced_motion": "reduce"}
UNFOLDED = """text => [...document.querySelectorAll('details[open]')].some(one =>
    one.querySelector('summary').innerText.includes(text) && !one.getAnimations().length)"""
ENTRIES = """side => Object.fromEntries([...side.querySelectorAll('[class*=st-key-choice]')].map(
    one => [[...one.classList].find(name => name.startsWith('st-key')), [one.textContent,
        ...[...one.querySelectorAll('input')].map(box => [box.value, box.checked])]]))"""
TWO_FRAMES = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"
SETTLED = """document.querySelector('[data-test-script-state=notRunning]')
    && !document.querySelector('[data-stale=true], [data-testid=stSkeleton]')"""
RUN = "document.querySelector('[data-run]')?.dataset.run ?? ''"
REDRAWN = f"earlier => !['', earlier].includes({RUN}) && {SETTLED}"


@contextlib.contextmanager
def running_app(*launcher, port=0, **options):
    """The address of a server of its own. ``launcher`` replaces ``-m prpy``."""
    command = [
        sys.executable,
        *(launcher or ["-m", "prpy"]),
        "app",
        f"--port={port}",
        "--no-browser",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options) as server:
        try:
            address = re.search(r"http://\S+", server.stdout.readline())
            assert address, "the server did not start"
            yield address[0]
        finally:
            server.send_signal(signal.SIGINT)
            try:
                server.wait(20)
            finally:
                server.kill()


@contextlib.contextmanager
def chromium(language="en-US"):
    from playwright.sync_api import sync_playwright

    assert CHROMIUM, "there is no chromium on the PATH"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=CHROMIUM, args=[*FLAGS, f"--lang={language}"]
        )
        with contextlib.closing(browser):
            # One context for all pages, so that Streamlit's scripts are compiled once.
            yield browser.new_context(locale=language, **WINDOW)


class Workbench:
    """The page as its user sees it. Every action returns when the page has been redrawn."""

    def __init__(self, browser, address):
        self.page = browser.new_page()
        self.page.set_default_timeout(60_000)
        self.complaints = []
        self.page.on("request", lambda request: self._check(request.url, address))
        self.page.on("pageerror", lambda error: self.complaints.append(error))
        self.page.on("console", self._check_policy)
        # An expander would take half a second to open.
        browser.new_cdp_session(self.page).send("Animation.setPlaybackRate", {"playbackRate": 100})
        with self.redrawing():
            self.page.goto(address)

    def _check(self, url, address):
        if not url.startswith((address + "/", "data:", "blob:")):
            self.complaints.append(url)

    def _check_policy(self, message):
        if "Content Security Policy" in message.text:
            self.complaints.append(message.text)

    @contextlib.contextmanager
    def redrawing(self):
        earlier = self.page.evaluate(RUN)
        yield
        self.page.wait_for_function(REDRAWN, arg=earlier, timeout=300_000)

    def upload(self, path, label="A CSV, TSV or Excel file"):
        box = self.page.get_by_test_id("stFileUploader").filter(has_text=label)
        with self.redrawing():
            box.locator("input[type=file]").set_input_files(path)

    def train(self, button="Train and test"):
        self.press(button)
        self.finish()

    def finish(self):
        self.page.locator(".st-key-running").wait_for(state="detached", timeout=300_000)
        self.page.wait_for_function(f"() => {SETTLED}")

    def press(self, name, role="button"):
        with self.redrawing():
            self.page.get_by_role(role, name=name).click()

    def click(self, text, within="body"):
        with self.redrawing():
            self.page.locator(within).get_by_text(text, exact=True).click()

    def unfold(self, text):
        self.page.locator("summary").get_by_text(text, exact=True).click()
        self.page.evaluate(TWO_FRAMES)
        self.page.wait_for_function(UNFOLDED, arg=text)

    def field(self, label):
        return self.page.locator(f'input[aria-label="{label}"], input[aria-label$=". {label}"]')

    def choose(self, label, option):
        self.field(label).scroll_into_view_if_needed()
        self.page.evaluate(TWO_FRAMES)  # a scroll event that came later would close the list
        self.field(label).click()
        self.field(label).fill(option)
        with self.redrawing():
            self.page.get_by_role("option", name=option, exact=True).click()
        self.field(label).blur()

    def type(self, label, text):
        self.field(label).fill(text)
        with self.redrawing():
            self.field(label).press("Enter")

    def entries(self):
        """What every control at the side shows, also in a closed expander."""
        return self.page.get_by_test_id("stSidebarUserContent").evaluate(ENTRIES)

    def download(self, name, folder):
        with self.page.expect_download() as started:
            self.page.get_by_test_id("stDownloadButton").get_by_text(name).click()
        started.value.save_as(path := folder / started.value.suggested_filename)
        return path

    def text(self, selector="[data-testid=stMain]"):
        return self.page.locator(selector).inner_text()

    def numbers(self):
        """Accuracy, balanced accuracy, F1 and AUC."""
        return self.page.locator(".card b").all_inner_texts()

    def figure(self, name):
        source = self.page.get_by_alt_text(f"{name} figure").last.get_attribute("src")
        return base64.b64decode(source.partition(",")[2]).decode()


if __name__ == "__main__":  # a quick check of whichever prpy is installed
    with running_app() as address, chromium() as browser:
        workbench = Workbench(browser, address)
        workbench.press("Open iris")
        workbench.train()
        assert float(workbench.numbers()[0]) > 0.9, workbench.text()
