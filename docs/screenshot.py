"""Makes docs/report.png from whatever `explore-micro report` takes.

Run from the checkout, with chromium on the PATH: python docs/screenshot.py RUN
"""

import shutil
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from explore_micro.report.reading import read_subject
from explore_micro.report.writing import write_report

WIDTH, MARGIN = 1040, 40


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        report = Path(folder, "report.html")
        write_report(read_subject([Path(path) for path in sys.argv[1:]]).document(), report)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": WIDTH, "height": 800}, device_scale_factor=1.5)
        page.goto(report.as_uri())
        # Down to the end of the second section: a run's grid, or an experiment's table of effects.
        bottom = page.locator("section").nth(1).evaluate("section => section.getBoundingClientRect().bottom")
        top = {"x": 0, "y": 0, "width": WIDTH, "height": bottom + MARGIN}
        page.screenshot(path=Path(__file__).with_name("report.png"), full_page=True, clip=top)


if __name__ == "__main__":
    main()
