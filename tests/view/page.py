"""The page, driven as a reader would drive it."""

ENTER, ESCAPE, TAB = "\ue007", "\ue00c", "\ue004"
LEFT, UP, RIGHT, DOWN = "\ue012", "\ue013", "\ue014", "\ue015"
PAGE_DOWN = "\ue00f"
DESKTOP, UPRIGHT, SIDEWAYS = (1280, 800), (375, 667), (667, 320)


class Page:
    def __init__(self, browser):
        self.browser = browser
        self.errors = []

    def open(self, address, size=DESKTOP):
        self.browser.get("about:blank")
        viewport = dict(zip(("width", "height"), size, strict=True))
        window = self.browser.current_window_handle
        self.browser.browsing_context.set_viewport(context=window, viewport=viewport)
        self.browser.get(address)

    def back(self):
        self.browser.back()
        self.settle()

    def forward(self):
        self.browser.forward()
        self.settle()

    def reload(self):
        self.browser.refresh()
        self.settle()

    def complaints(self):
        """Since the last call. Chromium tells of policy violations only in its log."""
        logged = self.browser.get_log("browser") if self.browser.name == "chrome" else []
        told = [error.text for error in self.errors] + logged
        self.errors.clear()
        return told

    def focus_is_on(self, selector):
        return self.run("return document.activeElement.matches(arguments[0])", selector)

    def visible_height(self, selector):
        element = self.browser.find_element("css selector", selector)
        return element.size["height"] if element.is_displayed() else 0

    def value(self, name):
        return self.run("return document.getElementById(arguments[0]).value", name)

    def found_by(self, query):
        """The keys of the first memories listed, once the query is pasted into the box."""
        return self.run(
            """const box = document.getElementById("query");
            box.value = arguments[0];
            box.dispatchEvent(new Event("input"));
            return [...document.querySelectorAll(".row")].map((row) => row.hash.slice(1));""",
            query,
        )

    def run(self, script, *arguments):
        return self.browser.execute_script(script, *arguments)

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map((e) => e.textContent)"
        return self.run(script, selector)

    def text(self, selector):
        (only,) = self.texts(selector)
        return only

    def settle(self):
        self.browser.execute_async_script(
            "requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(arguments[0])))"
        )

    def click(self, selector, containing=""):
        found = self.browser.find_elements("css selector", selector)
        next(e for e in found if containing in e.get_property("textContent")).click()
        self.settle()

    def press(self, *keys):
        for key in keys:
            self.browser.switch_to.active_element.send_keys(key)
            self.settle()

    def choose(self, name, value):
        self.click(f'#{name} option[value="{value}"]')

    @property
    def address(self):
        return self.run("return location.hash")

    @property
    def listed(self):
        return self.texts(".row .title")

    @property
    def heading(self):
        return self.text("h1")

    def card(self, title):
        return self.text(f'.card[aria-label="{title}"]')
