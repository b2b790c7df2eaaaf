"use strict";
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
const inWords = new Intl.Collator("en", { numeric: true }).compare;
const ROWS_SHOWN = 20;
const ENTITIES = { "&amp;": "&", "&lt;": "<", "&gt;": ">", "&quot;": '"', "&#x27;": "'", "&#39;": "'", "&#34;": '"' };
let parts = {};

// The details that did not fit are compressed HTML, which skillguard has already escaped.
async function inflate() {
  const packed = document.getElementById("packed").value;
  if (!packed) return;
  const bytes = Uint8Array.from(atob(packed), character => character.charCodeAt(0));
  parts = await new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"))).json();
}

// Readies a section, or a fold as it opens. Doing so for every fold at once would be slow.
function prepare(root) {
  for (const standIn of all(":scope > .packed, :scope > div > .packed", root)) {
    if (standIn.dataset.part in parts) standIn.outerHTML = parts[standIn.dataset.part];
  }
  all(".table:not([data-ready])", root).filter(table => !table.closest("details:not([open])")).forEach(enliven);
  for (const box of all(".checkbox input", root)) box.checked = remembered(box);
}

// Storage may be denied to a page that is opened from a file or in a sandbox.
function remembered(box, isTicked) {
  const question = box.parentNode.textContent.replace(/\(line \d+\)/, "");
  const key = ["skillguard", document.body.dataset.repository, box.closest("[id]").id, question].join("\n");
  try {
    if (isTicked) localStorage.setItem(key, "1");
    if (isTicked === false) localStorage.removeItem(key);
    return localStorage.getItem(key) !== null;
  } catch {
    return box.checked;
  }
}

// Shows the rows that match, in this order, and keeps the count and "Show all" true.
function arrange(list, rows, matches, noun) {
  const holder = rows[0].parentNode, kept = rows.filter(matches), showAll = list.querySelector(":scope > .all");
  if (rows.some((row, at) => holder.children[at] !== row)) holder.append(...rows);
  const isCut = showAll && kept.length > ROWS_SHOWN + 5, places = new Map(kept.map((row, at) => [row, at]));
  for (const row of rows) {
    row.hidden = !places.has(row);
    row.classList.toggle("rest", Boolean(isCut) && places.get(row) >= ROWS_SHOWN);
  }
  const count = kept.length.toLocaleString("en"), output = list.querySelector("output");
  if (output) output.value = kept.length < rows.length ? `${count} of ${rows.length.toLocaleString("en")} ${noun}s` : "";
  if (showAll) {
    showAll.hidden = !isCut;
    showAll.lastChild.textContent = `Show all ${count} ${noun}s`;
  }
}

// Turns column titles into buttons. The first click puts the worst first, and the next turns that round.
function sortable(titles, changed) {
  const order = { column: -1, sign: 1 };
  order.set = (column, turned) => {
    order.sign = turned ? -order.sign : "descending" in titles[column].dataset ? -1 : 1;
    order.column = column;
    titles.forEach(title => delete title.firstChild.dataset.order);
    titles[column].firstChild.dataset.order = order.sign > 0 ? "up" : "down";
    changed();
  };
  titles.forEach((title, column) => title.replaceChildren(make("button", {
    textContent: title.textContent,
    onclick: () => order.set(column, column === order.column),
  })));
  return order;
}

function enliven(list) {
  list.dataset.ready = "";
  const rows = all("tbody > tr", list), search = make("input", { type: "search" });
  if (rows.length < 6) return;
  const badness = cell => [".fail", ".warn", ".unknown", ".pass"].findIndex(mark => cell.querySelector(mark)) >>> 0;
  const compare = (one, other) => badness(one) - badness(other) || inWords(one.textContent, other.textContent);
  const order = sortable(all("th", list), update);
  function update() {
    const words = search.value.toLowerCase().split(/\s+/), { column, sign } = order;
    const sorted = column < 0 ? rows : rows.toSorted((a, b) => sign * compare(a.cells[column], b.cells[column]));
    arrange(list, sorted, row => words.every(word => row.textContent.toLowerCase().includes(word)), "row");
  }
  if (list.querySelector(".all")) {
    Object.assign(search, { placeholder: `Search ${rows.length.toLocaleString("en")} rows`, ariaLabel: "Search the rows", oninput: update });
    list.prepend(make("div", { className: "controls" }));
    list.firstChild.append(search, make("output"));
  }
}

function enlivenRoster(roster) {
  const controls = roster.querySelector(".controls");
  if (!controls) return;
  const rows = all(".member", roster), titles = all(".titles > span", roster), texts = new Map();
  const names = titles.map(title => title.textContent.toLowerCase());
  const [search, rule, choice, unfold] = ["input", "[name=rule]", "[name=order]", "[name=unfold]"].map(s => controls.querySelector(s));
  const filters = all("[aria-pressed]", controls), order = sortable(titles, update);
  const cell = (row, column) => row.firstChild.children[column];
  const value = (row, column) => parseFloat(cell(row, column).dataset.value);
  let state = "";

  function textOf(row) {
    if (!texts.has(row)) {
      const packed = parts[row.querySelector(".packed")?.dataset.part] ?? "";
      const unpacked = packed.replace(/<[^>]*>/g, "").replace(/&[^;]+;/g, entity => ENTITIES[entity]);
      const shown = all(":scope > summary > *, :scope > div > :not(.packed)", row).map(part => part.textContent);
      texts.set(row, [...shown, unpacked].join(" ").toLowerCase());
    }
    return texts.get(row);
  }

  // A word, or a figure's bound such as recall<0.8.
  function testFor(term) {
    const [, name, sign, bound] = term.match(/^(.+?)(<=|>=|<|>|=)([+-]?[\d.]+)%?$/) ?? [];
    const column = names.indexOf(name, 3);
    if (column < 0) return row => textOf(row).includes(term);
    return row => sign.includes("<=>"[Math.sign(value(row, column) - bound) + 1]);
  }

  // Rows without the figure come last in either direction.
  function compare(a, b) {
    const { column, sign } = order, [one, other] = [value(a, column), value(b, column)];
    const [word, otherWord] = [cell(a, column).textContent, cell(b, column).textContent];
    return isNaN(one) - isNaN(other) || !word - !otherWord || sign * (isNaN(one) ? inWords(word, otherWord) : one - other);
  }

  function update() {
    const tests = search.value.toLowerCase().replace(/\s*([<>=]+)\s*/g, "$1").split(/\s+/).filter(Boolean).map(testFor);
    if (state) tests.unshift(row => row.dataset.states.split(" ").includes(state));
    if (rule?.value) tests.unshift(row => row.dataset.rules.split(" ").includes(rule.value));
    filters.forEach(button => button.ariaPressed = button.value === state);
    choice.value = Math.max(order.column, 0);
    const sorted = order.column > 0 ? rows.toSorted(compare) : order.sign > 0 ? rows : rows.toReversed();
    arrange(roster, sorted, row => tests.every(test => test(row)), roster.dataset.kind);
  }

  search.oninput = update;
  if (rule) rule.onchange = update;
  choice.onchange = () => order.set(Number(choice.value));
  filters.forEach(button => button.onclick = () => { state = button.value; update(); });
  unfold.onclick = () => {
    const opening = unfold.textContent === "Unfold";
    rows.filter(row => !opening || row.checkVisibility()).forEach(row => row.open = opening);
    unfold.textContent = opening ? "Fold" : "Unfold";
  };
  controls.hidden = false;
}

// A link shows its target, even one that is folded or filtered out.
function reveal(hash) {
  const target = document.getElementById(hash.slice(1));
  if (!target) return;
  target.hidden = false;
  if (target.matches("details")) target.open = true;
  prepare(target);
  target.scrollIntoView();
}

document.documentElement.classList.add("scripted");
addEventListener("toggle", event => event.target.open && prepare(event.target), true);
addEventListener("change", event => event.target.matches(".checkbox input") && remembered(event.target, event.target.checked));
addEventListener("hashchange", () => reveal(location.hash));
addEventListener("click", event => event.target.closest("a")?.getAttribute("href") === location.hash && reveal(location.hash));
addEventListener("beforeprint", () => all(".rule").forEach(prepare));
inflate().finally(() => {
  all("section, details[open]").forEach(prepare);
  all(".roster").forEach(enlivenRoster);
  reveal(location.hash);
  document.documentElement.classList.add("ready");
});
