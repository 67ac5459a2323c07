// The search box, the menus and the line that counts what they leave.

const MENUS = ["kind", "status", "topic", "period"];

function fillMenus() {
  const valuesOf = (keysOf) => [...grouped(memories, keysOf).keys()].sort();
  const add = (id, label, value) => part(id).append(new Option(label, value));
  for (const kind of valuesOf((memory) => [memory.kind])) add("kind", kind, kind);
  for (const topic of valuesOf((memory) => memory.topics)) add("topic", topic, topic);
  for (const [name, [label, test]] of STATUS_GROUPS) {
    if (name === "current" || memories.some(test)) add("status", label, name);
  }
  for (const status of valuesOf((memory) => [memory.status])) add("status", words(status), status);
  for (const period of valuesOf((memory) => [periodOf(memory)]).reverse()) add("period", periodName(period), period);
}

function setControls(state) {
  if (part("query").value !== state.q) part("query").value = state.q;
  for (const name of MENUS) {
    const menu = part(name);
    menu.value = state[name];
    // A link may come from a page that had other topics.
    if (menu.selectedIndex < 0) menu.append(new Option(state[name], state[name], false, true));
  }
}

// The button goes once it is pressed, so the focus moves on.
const widening = (label, filters) => action(label, () => {
  filterBy(filters);
  list.focus();
});

function drawTally(state, found, hidden) {
  const narrowed = Object.keys(UNFILTERED).some((name) => state[name] !== UNFILTERED[name]);
  const when = state.period === UNDATED ? " without a date" : ` in ${periodName(state.period)}`;
  part("count").textContent = counted(found.length, "memory", "memories") + (state.period && when);
  part("widen").replaceChildren(...[
    hidden > 0 && widening(`Show ${hidden} hidden`, { status: "all" }),
    narrowed && widening("Clear", UNFILTERED),
  ].filter(Boolean));
}

part("query").addEventListener("input", ({ target }) => filterBy({ q: target.value }, "typing"));
part("filters").addEventListener("change", ({ target }) => filterBy({ [target.id]: target.value }));
