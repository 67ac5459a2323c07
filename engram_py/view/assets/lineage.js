// A memory's relatives as a graph, older on the left.

const MOST_NODES = 40;
const NODE = { width: 196, height: 84, across: 292, down: 124 };

// Each relation once, from the earlier memory to the one that names it.
const relations = memories.flatMap((to) => {
  const named = (ids, type) => withIds(ids).filter((from) => from !== to).map((from) => ({ from, to, type }));
  // A parked, proposed or rejected memory has not replaced anything.
  const effective = !["needs_review", "proposed", "rejected"].includes(to.status);
  return [
    ...named(to.supersedes, effective ? "replaced" : "challenged"),
    ...named(to.conflicts_with, "challenged"),
    ...named(to.depends_on, "needed"),
  ];
});
const relationsOf = grouped(relations, ({ from, to }) => [from, to]);

function relatives(memory) {
  const found = new Set([memory]);
  for (const near of found) {
    for (const { from, to } of relationsOf.get(near) ?? []) {
      const other = from === near ? to : from;
      if (!found.has(other) && found.size === MOST_NODES) return { found, complete: false };
      found.add(other);
    }
  }
  return { found, complete: true };
}

function places(nodes, edges) {
  const columns = new Map();
  function columnOf(node) {
    if (!columns.has(node)) {
      columns.set(node, -1); // ends the walk around a cycle
      const before = edges.filter(({ to }) => to === node).map(({ from }) => columnOf(from));
      columns.set(node, Math.max(-1, ...before) + 1);
    }
    return columns.get(node);
  }
  const stacks = grouped(nodes.sort((a, b) => a.id - b.id), (node) => [columnOf(node)]);
  const tallest = Math.max(...[...stacks.values()].map((stack) => stack.length));
  const at = new Map();
  for (const [column, stack] of stacks) {
    stack.forEach((node, i) =>
      at.set(node, { x: column * NODE.across, y: (i + (tallest - stack.length) / 2) * NODE.down }));
  }
  return { at, width: (stacks.size - 1) * NODE.across + NODE.width, height: (tallest - 1) * NODE.down + NODE.height };
}

function arrow(from, to, type) {
  const [x1, y1, x2, y2] = [from.x + NODE.width, from.y + NODE.height / 2, to.x, to.y + NODE.height / 2];
  const middle = (x1 + x2) / 2;
  return svg("g", { class: `edge ${type}` },
    svg("path", { d: `M${x1} ${y1}C${middle} ${y1} ${middle} ${y2} ${x2 - 7} ${y2}` }),
    svg("polygon", { points: `${x2},${y2} ${x2 - 8},${y2 - 4} ${x2 - 8},${y2 + 4}` }),
    svg("text", { x: middle - 2, y: (y1 + y2) / 2 - (y1 === y2 ? 7 : -4) }, `${type} by`));
}

function lineage(memory) {
  const { found, complete } = relatives(memory);
  if (found.size === 1) return null;
  const edges = [...found].flatMap((node) =>
    relationsOf.get(node).filter(({ from, to }) => to === node && found.has(from)));
  const { at, width, height } = places([...found], edges);
  const nodes = [...at].map(([node, { x, y }]) => {
    const classes = ["node", node.hidden && "past", node.conflict && "rival"].filter(Boolean).join(" ");
    const link = el("a", { href: `#${node.key}`, class: classes, title: node.title, "aria-current": node === memory },
      el("span", { class: "title" }, node.title),
      el("span", { class: "meta" }, badges(node).find(Boolean) ?? kindLabel(node), el("time", {}, node.date)));
    Object.assign(link.style, { left: `${x}px`, top: `${y}px`, width: `${NODE.width}px`, height: `${NODE.height}px` });
    return link;
  });
  const arrows = edges.map(({ from, to, type }) => arrow(at.get(from), at.get(to), type));
  return el("section", { id: "lineage", "aria-label": "Lineage" },
    el("div", { class: "graph" }, svg("svg", { width, height, "aria-hidden": true }, arrows), nodes),
    !complete && el("p", { class: "quiet" }, `The nearest ${MOST_NODES} relatives. Open one to see further.`));
}
