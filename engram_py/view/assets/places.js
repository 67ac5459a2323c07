// How far each address was scrolled and unfolded, for Back, Forward and reload.

const PLACES_KEY = `engram-places:${location.pathname}`;
const places = new Map();
const allInMain = (selector) => [...main.querySelectorAll(selector)];

function notePlace(state) {
  places.set(hashFor(state), {
    top: main.scrollTop,
    lengths: allInMain(".items").map((items) => items.children.length),
    open: allInMain("details").map((details) => details.open),
    rows: { start: list.start, end: list.end, top: part("results").scrollTop },
  });
}

function returnToPlace() {
  const place = places.get(hashFor(addressed()));
  if (!place) return;
  allInMain(".items").forEach((items, i) => items.extendTo(place.lengths[i] ?? 0));
  allInMain("details").forEach((details, i) => details.toggleAttribute("open", place.open[i] === true));
  main.scrollTop = place.top;
  const { start, end, top } = place.rows;
  if (start !== list.start && start < list.found.length) list.show(list.found, list.terms, start);
  while (list.end < Math.min(end, list.found.length)) list.extend();
  list.mark(opened());
  part("results").scrollTop = top;
}

// markup.py gives a body's anchors this prefix.
function showAnchor(at) {
  const anchor = allInMain(".body :is([id], [name])").find(({ id, name }) => [id, name].includes(`at-${at}`));
  for (const details of allInMain("details")) details.open ||= details.contains(anchor ?? null);
  anchor?.scrollIntoView();
}

// A browser may refuse storage to a file.
try {
  const storage = sessionStorage;
  const isReturn = performance.getEntriesByType("navigation")[0]?.type !== "navigate";
  if (isReturn && storage[PLACES_KEY]) places.set(...JSON.parse(storage[PLACES_KEY]));
  window.addEventListener("pagehide", () => {
    notePlace(drawn);
    storage[PLACES_KEY] = JSON.stringify([hashFor(drawn), places.get(hashFor(drawn))]);
  });
} catch {}

window.addEventListener("beforeprint", () => {
  notePlace(drawn);
  for (const details of allInMain("details")) details.open = true;
});
window.addEventListener("afterprint", returnToPlace);
