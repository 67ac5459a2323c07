"""The page, driven as a reader would drive it."""

ENTER, ESCAPE, TAB = "\ue007", "\ue00c", "\ue004"
LEFT, UP, RIGHT, DOWN = "\ue012", "\ue013", "\ue014", "\ue015"


class Page:
    def __init__(self, browser):
        self.browser = browser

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
    def listed(self):
        return self.texts(".row .title")

    @property
    def heading(self):
        return self.text("h1")

    def card(self, title):
        return self.text(f'.card[aria-label="{title}"]')
