// A memory's relatives as a graph, older on the left.

const MOST_NODES = 40;
const NODE = { width: 196, height: 84, across: 292, gap: 32 };
const LANE_HEIGHT = 8;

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

function columnsOf(nodes, edges) {
  const columns = new Map();
  function columnOf(node) {
    if (!columns.has(node)) {
      columns.set(node, -1); // ends the walk around a cycle
      const before = edges.filter(({ to }) => to === node).map(({ from }) => columnOf(from));
      columns.set(node, Math.max(-1, ...before) + 1);
    }
    return columns.get(node);
  }
  nodes.forEach(columnOf);
  return columns;
}

// Each memory has a slot. An arrow has one too, a lane, in each column that it passes through.
function layout(nodes, edges) {
  const columns = columnsOf(nodes.sort((a, b) => a.id - b.id), edges);
  const slots = new Map(nodes.map((node) => [node, { column: columns.get(node), height: NODE.height }]));
  const lanes = [];
  const routes = edges.map(({ from, to, type }) => {
    const [start, end] = [slots.get(from), slots.get(to)];
    const direction = Math.sign(end.column - start.column);
    const passed = [];
    for (let column = start.column + direction; column !== end.column; column += direction) {
      passed.push({ column, height: LANE_HEIGHT });
    }
    lanes.push(...passed);
    return { type, direction, stops: [start, ...passed, end] };
  });
  const stacks = grouped([...slots.values(), ...lanes], ({ column }) => [column]);
  const heightOf = (stack) => sum(stack.map((slot) => slot.height + NODE.gap)) - NODE.gap;
  const height = Math.max(...[...stacks.values()].map(heightOf));
  for (const [column, stack] of stacks) {
    let y = (height - heightOf(stack)) / 2;
    for (const slot of stack) {
      Object.assign(slot, { x: column * NODE.across, y });
      y += slot.height + NODE.gap;
    }
  }
  return { slots, routes, width: (stacks.size - 1) * NODE.across + NODE.width, height };
}

// It curves only between columns. In a cycle one arrow points left, and runs below the other.
function arrow({ type, direction, stops }) {
  const [entryX, exitX] = direction > 0 ? [0, NODE.width] : [NODE.width, 0];
  const level = (slot) => slot.y + slot.height * (direction > 0 ? 0.5 : 0.85);
  const hops = neighbours(stops).map(([from, to]) => [from.x + exitX, level(from), to.x + entryX, level(to)]);
  const curves = hops.map(([x1, y1, x2, y2], i) => {
    const middle = (x1 + x2) / 2;
    return `${i ? "L" : "M"}${x1} ${y1}C${middle} ${y1} ${middle} ${y2} ${x2 - 7 * direction} ${y2}`;
  });
  const [x1, y1, x2, y2] = hops.at(-1);
  const back = x2 - 8 * direction;
  return svg("g", { class: `edge ${type}` },
    svg("path", { d: curves.join("") }),
    svg("polygon", { points: `${x2},${y2} ${back},${y2 - 4} ${back},${y2 + 4}` }),
    svg("text", { x: (x1 + x2) / 2 - 2, y: (y1 + y2) / 2 - (y1 === y2 ? 7 : -4) }, `${type} by`));
}

function lineage(memory) {
  const { found, complete } = relatives(memory);
  if (found.size === 1) return null;
  const edges = [...found].flatMap((node) =>
    relationsOf.get(node).filter(({ from, to }) => to === node && found.has(from)));
  const { slots, routes, width, height } = layout([...found], edges);
  const nodes = [...slots].map(([node, { x, y }]) => {
    const classes = ["node", node.hidden && "past", node.conflict && "rival"].filter(Boolean).join(" ");
    const link = el("a", { href: `#${node.key}`, class: classes, title: node.title, "aria-current": node === memory },
      el("span", { class: "title" }, withCode(node.title)),
      el("span", { class: "meta" }, badges(node).find(Boolean) ?? kindLabel(node), el("time", {}, node.date)));
    Object.assign(link.style, { left: `${x}px`, top: `${y}px`, width: `${NODE.width}px`, height: `${NODE.height}px` });
    return link;
  });
  return el("section", { id: "lineage", "aria-label": "Lineage" },
    el("div", { class: "graph" }, svg("svg", { width, height, "aria-hidden": true }, routes.map(arrow)), nodes),
    !complete && el("p", { class: "quiet" }, `The nearest ${MOST_NODES} relatives. Open one to see further.`));
}
