"""Formulas, dark figures, search and one Run, in Debian's Firefox and WebKit."""

import base64
import io
import json
import os
import re
import subprocess
from contextlib import closing, contextmanager
from types import SimpleNamespace

import numpy as np
import pytest
import websocket
from PIL import Image
from selenium import webdriver

from tests.book.browsing import program

FIREFOX_OFFLINE = {
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "app.normandy.enabled": False,
    "app.shield.optoutstudies.enabled": False,
    "nimbus.rollouts.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "dom.push.connection.enabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
}
SCRIPT = """(async () => {
    const $ = (selector) => document.querySelector(selector);
    const until = async (get) => {
        for (let tries = 0; tries < 2400; tries++) {
            if (get()) return get();
            await new Promise((resolve) => setTimeout(resolve, 100));
        }
        throw new Error(`never true: ${get}`);
    };
    await until(() => $(".run-bar [data-md-type=copy]"));
    BODY
})()"""


@contextmanager
def running(*command, **settings):
    with subprocess.Popen(command, text=True, **settings) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def firefox(folder):
    """Debian has no geckodriver, so this speaks WebDriver BiDi to Firefox itself."""
    lines = [f'user_pref("{key}", {json.dumps(value)});' for key, value in FIREFOX_OFFLINE.items()]
    (folder / "user.js").write_text("\n".join(lines))
    options = ["--headless", "--no-remote", "--profile", folder, "--remote-debugging-port", "0"]
    with running(program("firefox-esr", "firefox"), *options, stderr=subprocess.PIPE) as process:
        found = next(filter(None, (re.search(r"ws://\S+", line) for line in process.stderr)))
        socket = websocket.create_connection(
            f"{found[0]}/session", 300, suppress_origin=True, http_no_proxy=["*"]
        )

        def ask(method, **params):
            socket.send(json.dumps({"id": 1, "method": method, "params": params}))
            answer = json.loads(socket.recv())
            assert answer["type"] == "success", answer
            assert answer["result"].get("type") != "exception", answer
            return answer["result"]

        with closing(socket):
            ask("session.new", capabilities={})
            tab = {"context": ask("browsingContext.create", type="tab")["context"]}
            yield SimpleNamespace(
                open=lambda url: ask("browsingContext.navigate", url=url, wait="complete", **tab),
                evaluate=lambda script: ask("script.evaluate", expression=script, target=tab, awaitPromise=True)["result"]["value"],
                screenshot=lambda: base64.b64decode(ask("browsingContext.captureScreenshot", **tab)["data"]),
            )  # fmt: skip


@contextmanager
def webkit(folder):
    """An automated WebKit keeps nothing and contacts no service, but it needs a display."""
    path = program("WebKitWebDriver")
    with running(
        program("Xvfb"), "-displayfd", "1", "-nolisten", "tcp", stdout=subprocess.PIPE
    ) as screen:
        settings = {
            "DISPLAY": f":{screen.stdout.readline().strip()}",
            "HOME": str(folder),
            "WEBKIT_DISABLE_COMPOSITING_MODE": "1",  # without a GPU, it takes most of the time
            "PATH": os.environ["PATH"],
        }
        service = webdriver.WebKitGTKService(path, env=settings)
        with webdriver.WebKitGTK(options=webdriver.WebKitGTKOptions(), service=service) as driver:
            driver.set_script_timeout(300)
            yield SimpleNamespace(
                open=driver.get,
                evaluate=lambda script: driver.execute_script(f"return {script}"),
                screenshot=driver.get_screenshot_as_png,
            )


@pytest.mark.parametrize("start", [firefox, webkit])
def test_a_chapter_works(start, address, tmp_path):
    with start(tmp_path) as browser:

        def ask(body):
            return json.loads(
                browser.evaluate(SCRIPT.replace("BODY", body) + ".then(JSON.stringify)")
            )

        browser.open(address + "zh/iou/")
        above, below, has_font = ask("""
            const fonts = await document.fonts.load('1em "Book Math"');
            return [...[...$(".formula mfrac").children].map((part) => part.getBoundingClientRect()), fonts.length];""")
        assert has_font and above["top"] < above["bottom"] <= below["top"]

        box = ask("""
            $("input[data-md-color-scheme=slate]").click();
            await until(() => document.body.dataset.mdColorScheme === "slate");
            const image = $(".figure img");
            await image.decode();
            image.scrollIntoView({ block: "center" });
            await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
            const { left, top, right, bottom } = image.getBoundingClientRect();
            return [left, top, right, bottom];""")
        figure = np.asarray(Image.open(io.BytesIO(browser.screenshot())).crop(box).convert("L"))
        assert np.median(figure) < 60 and figure.max() > 200  # light ink on dark paper

        links = ask("""
            $(".open-search").click();
            const field = await until(() => $("dialog.search input"));
            field.value = "匈牙利";
            field.dispatchEvent(new Event("input"));
            await until(() => $("dialog.search ol[aria-busy=false] a"));
            $("dialog.search").close();
            return [...document.querySelectorAll("dialog.search a")].map((link) => link.href);""")
        assert any("/zh/set-matching/" in link for link in links[:3])

        printed = ask("""
            $("#block-2 .run").click();
            await until(() => $("#block-2").dataset.state === "done");
            return $("#block-2 .output").textContent + $("#block-2 [role=status]").textContent;""")
        assert printed == "(2.0, 6.0)\n0.3333\n"
