#!/usr/bin/env python3
"""Opens gridmatch's report page and pictures in Chromium, and checks how they behave there.

Needs playwright, and chromium on the PATH. With --screenshots, it also saves what it saw.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Literal

from playwright.sync_api import Browser, sync_playwright

ODD_NAME = '<img src=x onerror="document.title=1">&.in'
VIEWS: list[tuple[int, Literal["light", "dark"]]] = [(1280, "light"), (1280, "dark"), (800, "light"), (340, "light")]
CLIPPED_LABELS = """() => [...document.querySelectorAll('svg text')].filter(text => {
    const label = text.getBoundingClientRect(), frame = text.ownerSVGElement.getBoundingClientRect();
    return label.left < frame.left - 1 || label.right > frame.right + 1 || label.bottom > frame.bottom + 1;
}).map(text => text.textContent)"""
# A figure is cut off if it leaves its cell or its section, and broken if it has no space and takes two lines.
CUT_FIGURES = """() => [...document.querySelectorAll('table:not(.prose) td + td, dd')].filter(cell => {
    const range = document.createRange();
    range.selectNodeContents(cell);
    const text = range.getBoundingClientRect(), frame = cell.closest('section, dl').getBoundingClientRect();
    const isBroken = !cell.textContent.includes(' to ') && range.getClientRects().length > 1;
    return isBroken || text.right > Math.min(frame.right, cell.getBoundingClientRect().right) + 1;
}).map(cell => cell.textContent)"""
# The charts that each page must have.
PAGES = {"failing": 4, "sweep": 6, "million": 4}


def require(condition: object, message: str) -> None:
    if not condition:
        sys.exit(f"check-page: {message}")


def make_files(binary: Path, work: Path) -> None:
    def run(arguments: str, code: int = 0) -> None:
        ran = subprocess.run([binary, *arguments.split()], cwd=work, capture_output=True, text=True)
        require(ran.returncode == code, f"gridmatch {arguments}: {ran.stderr}")

    for side in (9, 20, 50, 150, 400):
        run(f"gen minesrev --size {side} --density 0.12 -o few/minesrev/{side}")
        run(f"gen skandi --size {side} -o few/skandi/{side}")
    (work / "few" / ODD_NAME).write_text("2 2\n10\n1x\n")
    for size, cases in [("9x9", 500_000), ("16x16", 300_000), ("16x30", 150_000), ("50x50", 20_000), ("300x300", 200)]:
        run(f"gen minesrev --size {size} --density 0.15 --cases {cases} -o many/minesrev-{size}")
    for side, cases in [(10, 25_000), (25, 4000), (60, 700), (200, 90), (500, 10)]:
        run(f"gen skandi --size {side} --cases {cases} -o many/skandi-{side}")
    for puzzle in ("minesrev", "skandi"):
        run(f"gen {puzzle} --size 64,200,500 --density 0.01,0.03,0.06,0.1,0.2,0.3 --files 3 -o sweep/{puzzle}")
    run("solve few -o before", 1)
    # The later run loses a file, and has a harder board in place of another.
    (work / "few/minesrev/9/1.in").unlink()
    run("gen skandi --size 400 --density 0.06 -o few/skandi/400")
    run("solve few -o after", 1)
    run("solve sweep -o sweep-run --repeat 3")
    run("solve many -o million-cases")
    run("report after --baseline before --fail-above 20 --html failing.html", 1)
    run("report sweep-run --html sweep.html")
    run("report million-cases --html million.html")
    for puzzle in ("minesrev", "skandi"):
        run(f"show few/{puzzle}/20/1.in --svg {puzzle}.svg")


def check_report(browser: Browser, file: Path, shots: Path) -> None:
    require(file.stat().st_size < 2e6, f"{file.name} is over 2 MB")
    backgrounds, requests = set(), list[str]()
    for width, scheme in VIEWS:
        view = f"{file.stem}-{width}-{scheme}"
        page = browser.new_page(viewport={"width": width, "height": 800}, color_scheme=scheme, offline=True)
        page.on("request", lambda request: requests.append(request.url))
        page.goto(file.as_uri())
        page.screenshot(path=shots / f"{view}.png", full_page=True)
        require(page.locator("details[open]").count() == 0, f"{view} starts with a long table open")
        require(file.stem != "sweep" or page.locator("details").count() == 1, f"{view} does not fold its folders")
        page.evaluate("document.querySelectorAll('details').forEach(details => details.open = true)")
        require(page.evaluate("document.documentElement.scrollWidth") <= width, f"{view} scrolls sideways")
        require(not page.evaluate(CUT_FIGURES), f"{view} cuts off {page.evaluate(CUT_FIGURES)}")
        require(page.locator("figure > svg").count() >= PAGES[file.stem], f"{view} lacks a chart")
        require(not page.evaluate(CLIPPED_LABELS), f"{view} clips {page.evaluate(CLIPPED_LABELS)}")
        require(page.locator("img, script").count() == 0, f"{view} took a name for markup")
        if file.stem == "failing":
            require(page.inner_text("body").startswith("FAIL: "), f"{view} does not open with its verdict")
            require(ODD_NAME in page.inner_text("main"), f"{view} lost the failed file's name")
        backgrounds.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))
        page.emulate_media(media="print")
        require(page.evaluate("getComputedStyle(document.body).color") == "rgb(27, 34, 48)", f"{view} prints pale")
        page.pdf(path=shots / f"{file.stem}.pdf")
    require(len(backgrounds) == 2, f"{file.name} looks the same in light and dark")
    require(set(requests) == {file.as_uri()}, f"{file.name} asks for other files: {requests}")


def check_picture(browser: Browser, file: Path, shots: Path) -> None:
    page = browser.new_page(viewport={"width": 700, "height": 700})
    page.goto(file.as_uri())
    require(page.locator("parsererror").count() == 0, f"{file.name} is not well-formed")
    require(not page.evaluate(CLIPPED_LABELS), f"{file.name} clips {page.evaluate(CLIPPED_LABELS)}")
    page.screenshot(path=shots / f"{file.stem}.png")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, default=Path(__file__).parents[1] / "target/release/gridmatch")
    parser.add_argument("--screenshots", type=Path, metavar="DIR")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        work = Path(folder)
        make_files(args.binary.resolve(), work)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for name in PAGES:
            check_report(browser, work / f"{name}.html", args.screenshots or work)
        for name in ("minesrev.svg", "skandi.svg"):
            check_picture(browser, work / name, args.screenshots or work)
    print("check-page: the pages and the pictures behave")


if __name__ == "__main__":
    main()
