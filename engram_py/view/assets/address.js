// The address holds the page's state: `#q=WORDS&kind=trap&id=ID`, or `#ID` for a memory alone.
// `at` names a heading or a footnote in the memory.

const UNFILTERED = { q: "", kind: "", status: "current", topic: "", period: "" };
const DEFAULTS = { ...UNFILTERED, id: "", at: "", pane: "" };
// Where the list and the memory do not fit side by side. page.css has the same condition.
const onePane = matchMedia("(max-width: 760px), (max-height: 480px)");

function stateIn(hash) {
  const state = { ...DEFAULTS };
  for (const [name, value] of new URLSearchParams(hash.slice(1))) {
    if (Object.hasOwn(DEFAULTS, name)) state[name] = value || DEFAULTS[name];
    else if (!value) state.id = name;
  }
  return state;
}

function hashFor(state) {
  const given = Object.entries(state).filter(([name, value]) => value !== DEFAULTS[name]);
  if (given.length === 1 && state.id) return `#${encodeURIComponent(state.id)}`;
  return `#${new URLSearchParams(given)}`;
}

let shownState = stateIn(location.hash);
let addressRetry;

const addressed = () => shownState;
const opened = () => memoryAt(addressed().id);
const usualPane = ({ id }) => (id ? "main" : "list");
const paneOf = (state) => (["main", "list"].includes(state.pane) ? state.pane : usualPane(state));

// Browsers refuse an address that changes too often, as when a key is held: Safari allows 100
// changes in ten seconds. So after a burst, the changes are spaced out.
const BURST = { writes: 50, within: 10_000, spacing: 250 };
let writeTimes = [];

function mustWait() {
  const now = performance.now();
  writeTimes = writeTimes.filter((time) => now - time < BURST.within);
  return writeTimes.length >= BURST.writes && now - writeTimes.at(-1) < BURST.spacing;
}

// Changes in one `run`, such as the letters of a word, share one step of the browser's history.
function writeAddress(run) {
  const hash = hashFor(shownState);
  clearTimeout(addressRetry);
  if (hash === hashFor(stateIn(location.hash))) return;
  if (mustWait()) {
    addressRetry = setTimeout(writeAddress, BURST.spacing, run);
    return;
  }
  writeTimes.push(performance.now());
  if (run && history.state === run) history.replaceState(run, "", hash);
  else history.pushState(run, "", hash);
}

function readAddress() {
  clearTimeout(addressRetry);
  shownState = stateIn(location.hash);
  draw();
  returnToPlace();
}

function go(changes, run = null) {
  shownState = { ...shownState, ...("id" in changes && { at: "" }), ...changes };
  if (!onePane.matches || shownState.pane === usualPane(shownState)) shownState.pane = "";
  writeAddress(run);
  draw();
}

const openMemory = (id, run) => go({ id, pane: "main" }, run);
const filterBy = (filters, run) => go({ ...filters, pane: "list" }, run);
const showOnly = (filters) => filterBy({ ...UNFILTERED, ...filters });
