// Light or dark. The choice is the reader's own, so it stays out of the address that they share.

const THEME_KEY = "engram-theme";
const { dataset: look } = document.documentElement;

// A browser may refuse a local file its storage; the choice then lasts until the page is left.
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

look.theme = withStorage((storage) => storage.getItem(THEME_KEY)) ?? "";
part("theme").addEventListener("click", () => {
  const dark = look.theme ? look.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  look.theme = dark ? "light" : "dark";
  withStorage((storage) => storage.setItem(THEME_KEY, look.theme));
});
