import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.report.helpers import awkward

QUIET = (
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-pings",
    "--host-resolver-rules=MAP * ~NOTFOUND",
)


@pytest.fixture
def styled(tmp_path):
    def render(files, **keys):
        for name, content in files.items():
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return awkward("plain").render(templates=str(tmp_path), **keys)

    return render


# Playwright keeps an event loop running, so it must stop before other modules' tests start.
@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("needs chromium on the PATH")
    with sync_playwright() as playwright:
        started = playwright.chromium.launch(executable_path=chromium, args=QUIET)
        yield started
        started.close()
