"""Headless Chromium, driven through its DevTools pipe, with no network."""

import fcntl
import json
import os
import select
import subprocess

OPTIONS = [
    "--headless",
    "--no-sandbox",  # CI runs as root
    "--no-first-run",
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--disable-background-networking",
    "--disable-component-update",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--hide-scrollbars",
    "--remote-debugging-pipe",
]
PATIENCE = 120


class Browser:
    def __init__(self, profile):
        requests, self.requests = os.pipe()
        self.replies, replies = os.pipe()

        def take_pipes():
            """Chromium reads descriptor 3 and writes 4, which the pipes may be in the way of."""
            copies = [fcntl.fcntl(end, fcntl.F_DUPFD_CLOEXEC, 5) for end in (requests, replies)]
            os.dup2(copies[0], 3)
            os.dup2(copies[1], 4)

        self.process = subprocess.Popen(
            ["chromium", *OPTIONS, f"--user-data-dir={profile}", "about:blank"],
            preexec_fn=take_pipes,
            close_fds=False,
            stderr=subprocess.DEVNULL,
        )
        os.close(requests)
        os.close(replies)
        self.pending, self.events, self.serial, self.session = b"", [], 0, {}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", **target, flatten=True)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")

    def close(self):
        os.close(self.requests)  # Chromium ends with its pipe
        self.process.wait(PATIENCE)
        os.close(self.replies)

    def receive(self):
        while b"\0" not in self.pending:
            assert select.select([self.replies], [], [], PATIENCE)[0], "Chromium is silent"
            more = os.read(self.replies, 1 << 20)
            assert more, "Chromium has ended"
            self.pending += more
        message, self.pending = self.pending.split(b"\0", 1)
        self.events.append(json.loads(message))
        return self.events[-1]

    def call(self, method, **params):
        self.serial += 1
        request = {"id": self.serial, "method": method, "params": params, **self.session}
        os.write(self.requests, json.dumps(request).encode() + b"\0")
        while (reply := self.receive()).get("id") != self.serial:
            pass
        assert "error" not in reply, reply
        return reply["result"]

    def seen(self, method):
        return [event["params"] for event in self.events if event.get("method") == method]

    def open(self, path, scheme="light", width=1280):
        size = {"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": False}
        self.call("Emulation.setDeviceMetricsOverride", **size)
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self.call("Emulation.setEmulatedMedia", features=features)
        self.events.clear()
        self.call("Page.navigate", url=path.as_uri())
        while not self.seen("Page.loadEventFired"):
            self.receive()
        self.evaluate("0")

    def evaluate(self, expression):
        """Also fails if the page has logged an error or drawn something at no place."""
        reply = self.call("Runtime.evaluate", expression=expression, returnByValue=True)
        errors = self.seen("Runtime.exceptionThrown") + self.seen("Log.entryAdded")
        assert "exceptionDetails" not in reply and not errors, (reply, errors[:3])
        return reply["result"].get("value")

    def each(self, selector, expression="node.textContent"):
        nodes = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return self.evaluate(f"{nodes}.map(node => {expression})")

    def click(self, selector):
        self.evaluate(f"document.querySelector({json.dumps(selector)}).click()")

    def enter(self, selector, value):
        """Types in a field, or chooses from a menu."""
        self.evaluate(f"""{{
            const node = document.querySelector({json.dumps(selector)});
            node.value = {json.dumps(value)};
            for (const kind of ["input", "change"]) node.dispatchEvent(new Event(kind));
        }}""")
