// The address is the page's only state: `#q=WORDS&kind=trap&id=ID`, or `#ID` for a memory alone.

const UNFILTERED = { q: "", kind: "", status: "current", topic: "", period: "" };
const DEFAULTS = { ...UNFILTERED, id: "", pane: "" };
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

const addressed = () => stateIn(location.hash);
const opened = () => memoryAt(addressed().id);
const usualPane = ({ id }) => (id ? "main" : "list");
const paneOf = (state) => (["main", "list"].includes(state.pane) ? state.pane : usualPane(state));

// Changes in one `run`, such as the letters of a word, share one step of the browser's history.
function go(changes, run = null) {
  const state = { ...addressed(), ...changes };
  if (!onePane.matches || state.pane === usualPane(state)) state.pane = "";
  if (hashFor(state) !== hashFor(addressed())) {
    if (run && history.state === run) history.replaceState(run, "", hashFor(state));
    else history.pushState(run, "", hashFor(state));
  }
  draw();
}

const openMemory = (id, run) => go({ id, pane: "main" }, run);
const filterBy = (filters, run) => go({ ...filters, pane: "list" }, run);
const showOnly = (filters) => filterBy({ ...UNFILTERED, ...filters });
