"""Opens reports in Chromium. Usage: browser_test.py <build directory>"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.remote.webelement import WebElement
from selenium.webdriver.support.select import Select

BUILD_DIRECTORY = Path(sys.argv.pop(1)).resolve()
ENVIRONMENT = {name: value for name, value in os.environ.items() if "METAMORPH_" not in name}


def start_browser(profile: str) -> webdriver.Chrome:
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in ("headless", "disable-gpu", "disable-quic", "no-first-run", "disable-sync",
                 "disable-background-networking", "disable-component-update",
                 f"user-data-dir={profile}"):
        options.add_argument(f"--{flag}")
    if os.geteuid() == 0:  # Chromium's sandbox refuses to start as root.
        options.add_argument("--no-sandbox")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    return webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)


class ReportInABrowser(unittest.TestCase):
    @classmethod
    def setUpClass(cls) -> None:
        cls.browser = start_browser(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.addClassCleanup(cls.browser.quit)

    def setUp(self) -> None:
        self.directory = Path(self.enterContext(tempfile.TemporaryDirectory()))
        subprocess.run([BUILD_DIRECTORY / "tests/cli/report/recorded_suite",
                        "--gtest_filter=Passing.*:Failing.*"],
                       env=ENVIRONMENT | {"METAMORPH_REPORT_DIR": str(self.directory)},
                       capture_output=True, check=False)

    def generate_report(self) -> None:
        subprocess.run([BUILD_DIRECTORY / "bin/metamorph", "report", self.directory],
                       env=ENVIRONMENT, stdout=subprocess.DEVNULL, check=True)

    def open_page(self, width: int = 1200) -> None:
        self.browser.execute_cdp_cmd(
            "Emulation.setDeviceMetricsOverride",
            {"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": False})
        self.browser.get((self.directory / "index.html").as_uri())

    def find_element(self, selector: str) -> WebElement:
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def get_visible_tests(self) -> list[str]:
        return self.browser.execute_script(
            "return [...document.querySelectorAll('.test')].filter(t => t.checkVisibility())"
            ".map(t => t.querySelector('span').textContent)")

    def test_failures_are_expanded_and_user_text_is_escaped(self) -> None:
        self.generate_report()
        self.open_page()
        self.assertEqual(self.browser.title, "3 of 8 tests failed, 1 skipped - metamorph")
        self.assertEqual([name.split(".")[0] for name in self.get_visible_tests()[:4]],
                         ["Failing"] * 3 + ["Passing"])
        self.assertEqual(len(self.browser.find_elements(By.CSS_SELECTOR, ".failed[open]")), 3)
        self.assertIn("<img src=x", self.find_element("main").get_property("textContent"))
        self.assertEqual(self.browser.find_elements(By.CSS_SELECTOR, "img, [src], link"), [])
        self.assertEqual(self.browser.get_log("browser"), [])

    def test_no_element_overflows_the_viewport(self) -> None:
        self.generate_report()
        for width in (1400, 320):
            self.open_page(width)
            overflowing_elements = self.browser.execute_script("""
                for (const element of document.querySelectorAll('details')) element.open = true;
                return [...document.querySelectorAll('body *')]
                    .filter(element => element.getBoundingClientRect().right > innerWidth)
                    .map(element => element.outerHTML.slice(0, 80));""")
            self.assertEqual(overflowing_elements, [])
            self.assertGreater(self.find_element("svg.chart polygon").size["width"], 150)

    def test_the_status_filter_combines_with_the_name_filter(self) -> None:
        self.generate_report()
        self.open_page()
        status = Select(self.find_element("select"))
        status.select_by_visible_text("skipped")
        self.assertEqual(self.get_visible_tests(), ["Passing.Skips"])
        status.select_by_visible_text("violated")
        self.assertEqual(self.get_visible_tests(), ["Failing.InDistribution", "Failing.PerRun"])
        self.find_element("input").send_keys("before")
        self.assertEqual(self.get_visible_tests(), [])
        status.select_by_visible_text("failed")
        self.assertEqual(self.get_visible_tests(), ["Failing.BeforeItsAssertion"])

    def test_the_copied_command_replays_the_failure(self) -> None:
        self.generate_report()
        self.open_page()
        self.find_element("input").send_keys("perrun")
        self.assertEqual(self.get_visible_tests(), ["Failing.PerRun"])
        self.find_element(".test:not([hidden]) button").click()
        self.find_element("input").send_keys(Keys.CONTROL, "a", "v")
        command = self.find_element("input").get_property("value")
        replay = subprocess.run(command, shell=True, text=True,
                                env=ENVIRONMENT, capture_output=True, check=False)
        self.assertIn("[  FAILED  ] Failing.PerRun", replay.stdout)

    def test_ten_thousand_records_stay_usable(self) -> None:
        records = {record["test"]: record for record in
                   (json.loads(file.read_text()) for file in self.directory.glob("records/*"))}
        for i in range(10_000 - len(records)):
            record = records["Failing.InDistribution" if i % 10 == 0 else "Passing.Holds"]
            (self.directory / f"{i}.record.json").write_text(
                json.dumps(record | {"test": f"Suite{i // 50}.Test{i}x"}))
        timestamps = [time.monotonic()]
        self.generate_report()
        timestamps.append(time.monotonic())
        self.open_page()
        self.assertEqual(self.find_element("h1").text, "1,003 of 10,000 tests failed, 1 skipped")
        timestamps.append(time.monotonic())
        self.find_element("input").send_keys("9871x")
        self.assertEqual(self.get_visible_tests(), ["Suite197.Test9871x"])
        timestamps.append(time.monotonic())
        self.find_element(".test:not([hidden]) summary").click()
        self.assertIn("Would detect", self.find_element(".test:not([hidden])").text)
        report, load, search = (after - before for before, after in zip(timestamps, timestamps[1:]))
        size = (self.directory / "index.html").stat().st_size / 1e6
        print(f"\n{size:.0f} MB: written in {report:.1f} s, opened in {load:.1f} s, "
              f"filtered in {search:.1f} s", file=sys.stderr)


if __name__ == "__main__":
    unittest.main()
