// Drawing what the address says.

const main = document.querySelector("main");
let drawn = {};

function drawList(state) {
  const { found, anyTime, hidden, terms } = filtered(state);
  drawTally(state, found, hidden);
  drawPeriods(anyTime, state.period);
  list.show(found, terms);
  list.mark(opened());
}

function drawMain({ id }) {
  const memory = opened();
  main.replaceChildren(memory ? memoryView(memory) : overviewView());
  if (id && !memory) main.firstChild.prepend(absenceNotice(id));
  main.querySelector('.node[aria-current="true"]')?.scrollIntoView({ block: "nearest", inline: "center" });
  main.scrollTop = 0;
  document.title = `${memory?.title ?? content.name} · memory`;
  list.reveal(memory)?.scrollIntoView({ block: "nearest" });
}

function drawPane(pane) {
  document.body.dataset.pane = pane;
  part("switch").textContent = pane === "list" ? "Hide list" : "Show list";
  part("switch").setAttribute("aria-expanded", pane === "list");
}

// Drawing may remove or hide whatever had the focus.
// With the focus nowhere, PageDown would have nothing to scroll.
function keepFocus(focused, wasInMain) {
  if (focused === document.body) {
    const pane = onePane.matches && paneOf(drawn) === "list" ? part("results") : main;
    pane.focus({ focusVisible: false });
  }
  if (focused.checkVisibility({ visibilityProperty: true })) return;
  const inMain = onePane.matches ? paneOf(drawn) === "main" : wasInMain;
  if (inMain) main.focus();
  else list.focus();
}

function draw() {
  const state = addressed();
  const changed = (name) => state[name] !== drawn[name];
  const focused = document.activeElement;
  const wasInMain = main.contains(focused);
  if ("id" in drawn) notePlace(drawn);
  setControls(state);
  drawPane(paneOf(state));
  if (Object.keys(UNFILTERED).some(changed)) drawList(state);
  if (changed("id")) drawMain(state);
  if (state.at && (changed("id") || changed("at"))) showAnchor(state.at);
  drawn = state;
  keepFocus(focused, wasInMain);
}

// A link names only its memory, and following it keeps the search and the filters.
document.addEventListener("click", (event) => {
  const link = event.target.closest('a[href^="#"]');
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const { id, at } = stateIn(link.hash);
  go({ id, at, pane: "main" });
  if (at) showAnchor(at);
  if (!link.matches(".row")) main.focus({ preventScroll: true });
});
part("switch").addEventListener("click", () => go({ pane: paneOf(drawn) === "list" ? "main" : "list" }));
window.addEventListener("hashchange", readAddress);
// A browser puts back what the menus held, after the script has set them.
window.addEventListener("pageshow", () => setControls(addressed()));
history.scrollRestoration = "manual";

part("attention").append(attentionLabel());
fillMenus();
readAddress();
