"use strict";
// Text from the tree only ever becomes text nodes, never markup.

const data = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);
const filters = byId("filters").elements;
const kinds = { automatic: "Converts by itself", review: "Needs review", person: "Needs a person" };
const findingsPerPage = 100;
const rowsAtFirst = 20;

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

const number = (n) => n.toLocaleString("en");
const count = (n, noun) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;
const kindOf = (finding) => (finding.severity === "error" ? "person" : "review");
const remaining = (work) => work.person + work.review;

function barParts(work, shownKinds, whole) {
  return shownKinds.filter((kind) => work[kind] > 0).map((kind) => {
    const part = element("span", kind);
    part.style.width = `${(100 * work[kind]) / whole}%`;
    part.title = `${kinds[kind]}: ${count(work[kind], "place")}`;
    return part;
  });
}

function countCells(work, shownKinds) {
  return shownKinds.map((kind) => element("td", work[kind] ? kind : "zero", number(work[kind])));
}

// filterButton sets a filter to a value, or takes that value off again.
function filterButton(filter, value, label) {
  const button = element("button", "", label);
  Object.assign(button.dataset, { filter, value });
  button.setAttribute("aria-pressed", filters[filter].value === value);
  button.onclick = () => {
    filters[filter].value = filters[filter].value === value ? "" : value;
    applyFilters();
    if (filters[filter].value) byId("filters").scrollIntoView({ block: "nearest" });
  };
  return button;
}

function drawTotals() {
  document.title = `${data.title}: porting report`;
  byId("title").textContent = data.title;
  byId("notes").textContent = data.notes.join(" ");
  const fileNotes = { automatic: "with nothing left to do", review: "with only review left", person: "with such a place" };
  for (const [kind, label] of Object.entries(kinds)) {
    byId("totals").append(element("div", kind, label,
      element("strong", "", count(data.places[kind], "place")),
      element("p", "detail", `${count(data.fileCounts[kind], "file")} ${fileNotes[kind]}`)));
  }
  byId("share").append(...barParts(data.places, Object.keys(kinds), data.places.automatic + remaining(data.places)));
}

function drawTable(id, filter, rows, shownKinds) {
  for (const row of rows) {
    byId(id).append(element("tr", "", element("td", "", filterButton(filter, row.name, row.name)), ...countCells(row, shownKinds)));
    filters[filter].append(new Option(row.name, row.name));
  }
}

// buildTree returns the top folders and files, with the most work first.
function buildTree() {
  const newNode = (name, path) => ({ name, path, children: new Map(), automatic: 0, review: 0, person: 0 });
  const root = newNode("", "");
  for (const file of data.files) {
    let node = root;
    for (const name of file.name.match(/[^/]*\/|[^/]+/g) ?? []) {
      if (!node.children.has(name)) node.children.set(name, newNode(name, node.path + name));
      node = node.children.get(name);
      for (const kind in kinds) node[kind] += file[kind];
    }
  }
  return tidy(root).children;
}

// tidy sorts a folder, and joins each folder below it that holds only one thing with that thing.
function tidy(node) {
  const children = [...node.children.values()].map(tidy)
    .sort((a, b) => b.person - a.person || b.review - a.review || b.automatic - a.automatic || a.name.localeCompare(b.name));
  return node.path && children.length === 1 ? { ...children[0], name: node.name + children[0].name } : { ...node, children };
}

// openWhatFits opens folders, level by level, while the chart stays short.
function openWhatFits(nodes) {
  let rows = nodes.length;
  const queue = [...nodes];
  for (const node of queue) {
    if (node.children.length > 0 && (rows === 1 || rows + node.children.length <= rowsAtFirst)) {
      node.open = true;
      rows += node.children.length;
      queue.push(...node.children);
    }
  }
}

function treeRows(node, depth, whole) {
  const toggle = element(node.children.length > 0 ? "button" : "span", "toggle");
  const entry = element("div", "entry", toggle, filterButton("path", node.path, node.name));
  entry.style.setProperty("--depth", depth);
  const row = element("tr", "", element("td", "", entry),
    element("td", "chart", element("div", "bar", ...barParts(node, ["person", "review"], whole))),
    ...countCells(node, Object.keys(kinds)));
  node.row = row;
  const rowsBelow = () => (node.open ? node.children.flatMap((child) => treeRows(child, depth + 1, whole)) : []);
  if (node.children.length > 0) {
    toggle.setAttribute("aria-label", `Contents of ${node.path}`);
    toggle.setAttribute("aria-expanded", Boolean(node.open));
    toggle.onclick = () => {
      removeRowsBelow(node);
      node.open = !node.open;
      toggle.setAttribute("aria-expanded", node.open);
      row.after(...rowsBelow());
    };
  }
  return [row, ...rowsBelow()];
}

function removeRowsBelow(node) {
  for (const child of node.open ? node.children : []) {
    child.row.remove();
    removeRowsBelow(child);
  }
}

function drawTree() {
  const nodes = buildTree();
  openWhatFits(nodes);
  const most = nodes.reduce((soFar, node) => Math.max(soFar, remaining(node)), 0);
  for (const node of nodes) byId("tree").append(...treeRows(node, 0, most));
}

function findingCard(finding) {
  const kind = kindOf(finding);
  const card = element("article", kind,
    element("p", "heading",
      element("span", "place", `${finding.path}:${finding.line}:${finding.column}`),
      element("span", "kind", kinds[kind]),
      element("span", "detail", finding.rule)),
    element("p", "message", finding.message));
  const [before, marked, after] = finding.source;
  if (before + marked + after) card.append(element("pre", "", before.trimStart(), element("mark", "", marked), after));
  if (finding.chain.length > 1) {
    card.append(element("p", "chain detail", finding.chain.map((link) => `${link.path}:${link.line}`).join(" \u2192 ")));
  }
  if (finding.help) card.append(element("p", "help detail", finding.help));
  return card;
}

function passesFilters(finding) {
  const text = filters.text.value.toLowerCase();
  return ["severity", "library", "rule"].every((name) => !filters[name].value || filters[name].value === finding[name]) &&
    finding.path.startsWith(filters.path.value) &&
    [finding.path, finding.message, finding.source.join("")].some((field) => field.toLowerCase().includes(text));
}

function applyFilters() {
  for (const button of document.querySelectorAll("[data-filter]")) {
    button.setAttribute("aria-pressed", filters[button.dataset.filter].value === button.dataset.value);
  }
  const waiting = data.findings.filter(passesFilters);
  byId("count").textContent = `${number(waiting.length)} of ${number(data.findings.length)}`;
  byId("findings").replaceChildren();
  const showMore = () => {
    byId("findings").append(...waiting.splice(0, findingsPerPage).map(findingCard));
    byId("more").hidden = waiting.length === 0;
  };
  byId("more").onclick = showMore;
  showMore();
}

drawTotals();
drawTree();
drawTable("libraries", "library", data.libraries, Object.keys(kinds));
drawTable("rules", "rule", data.rules, ["review", "person"]);
byId("filters").oninput = applyFilters;
byId("filters").onsubmit = (event) => event.preventDefault();
byId("clear").onclick = () => {
  byId("filters").reset();
  applyFilters();
};
applyFilters();
