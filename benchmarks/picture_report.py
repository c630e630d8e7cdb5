"""Makes docs/report.png: the report of `listcrawl demo`'s dataset, as Chromium shows it.

    python -m benchmarks.picture_report

It needs Playwright, and Chromium on PATH.
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

PICTURE = Path(__file__).resolve().parents[1] / "docs" / "report.png"
SEARCH = "helena filmografia"
WIDTH = 1280
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


def main() -> None:
    chromium = shutil.which("chromium") or sys.exit("chromium is not on PATH")
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        for arguments in (["demo"], ["report", "demo-output", "--output", "report.html"]):
            subprocess.run(
                [sys.executable, "-m", "listcrawl", *arguments], cwd=scratch, check=True, stdout=subprocess.DEVNULL
            )
        browser = playwright.chromium.launch(executable_path=chromium, args=OFFLINE)
        page = browser.new_page(viewport={"width": WIDTH, "height": 2000}, device_scale_factor=1.5)
        page.goto(Path(scratch, "report.html").as_uri())
        page.fill("#search", SEARCH)
        page.locator("#search").blur()
        first = page.locator("article:visible").first.bounding_box()
        page.screenshot(
            path=PICTURE, clip={"x": 0, "y": 0, "width": WIDTH, "height": first["y"] + first["height"] + 14}
        )
        browser.close()
    print(f"Wrote {PICTURE}")


if __name__ == "__main__":
    main()
