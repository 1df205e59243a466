// Draws one frame of the state-merge view. Text from logs goes in only through textContent.
const CELL = { width: 132, height: 49 };
const BOX = { width: 98, height: 33 };

function make(parent, tag, attributes = {}, text = null) {
  const element = document.createElementNS(parent.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  if (text !== null) element.textContent = text;
  return parent.appendChild(element);
}

const count = (number) => number.toLocaleString("en-US");
const tail = (text) => (text.length > 15 ? `…${text.slice(-14)}` : text);
const moveTo = (element, { x, y }) => (element.style.transform = `translate(${x}px, ${y}px)`);

class Stage {
  constructor(svg, columns, rows) {
    Object.assign(this, { svg, columns, rows, shown: new Map() });
    svg.setAttribute("viewBox", `0 -14 ${Math.max(columns, 4) * CELL.width + 10} ${Math.max(rows, 5) * CELL.height + 24}`);
    this.clear();
  }

  clear() {
    this.shown.clear();
    for (const layer of this.svg.children) layer.replaceChildren();
  }

  show(frame) {
    const present = new Set(frame.states.map((state) => state.id));
    for (const [id, { element }] of this.shown) {
      if (!present.has(id)) {
        element.remove();
        this.shown.delete(id);
      }
    }
    const tried = new Set(frame.judgement?.comparisons.map((comparison) => comparison.state));
    for (const state of frame.states) {
      const place = this.shown.get(state.id) ?? this.add(state);
      place.element.setAttribute("class", `state ${state.role}${tried.has(state.id) ? " tried" : ""}`);
      place.element.lastChild.textContent = count(state.visits);
      moveTo(place.element, place);
    }
    this.drawEdges(frame);
  }

  // Slides every state that this step merges away onto the state that takes it in.
  fold(frame) {
    for (const state of frame.states.filter((state) => state.into !== null)) {
      const { element } = this.shown.get(state.id);
      element.classList.add("folding");
      if (this.shown.has(state.into)) moveTo(element, this.shown.get(state.into));
      for (const edge of this.svg.querySelectorAll(`[data-ends~="${state.id}"]`)) edge.classList.add("folding");
    }
  }

  // A state keeps its cell for as long as it is shown. A new one takes the nearest free cell.
  add(state) {
    const taken = new Set([...this.shown.values()].map((place) => place.cell));
    const distance = (cell) =>
      2.5 * Math.abs((cell % this.columns) - state.column) + Math.abs(Math.floor(cell / this.columns) - state.row);
    const cell = [...Array(this.columns * this.rows).keys()]
      .filter((cell) => !taken.has(cell))
      .reduce((best, cell) => (distance(cell) < distance(best) ? cell : best));
    const element = make(this.svg.lastElementChild, "g", { "data-id": state.id });
    make(element, "title", {}, state.name);
    make(element, "rect", { x: -BOX.width / 2, y: -BOX.height / 2, ...BOX, rx: 7 });
    make(element, "text", { y: -2 }, tail(state.page));
    make(element, "text", { y: 11 });
    const x = ((cell % this.columns) + 0.5) * CELL.width;
    const y = (Math.floor(cell / this.columns) + 0.5) * CELL.height;
    this.shown.set(state.id, { element, cell, x, y });
    return this.shown.get(state.id);
  }

  drawEdges(frame) {
    const layer = this.svg.firstElementChild;
    layer.replaceChildren();
    const largest = Math.max(...frame.edges.map((edge) => edge[2]));
    for (const [source, target, views] of frame.edges) {
      const { line, head } = curve(this.shown.get(source), this.shown.get(target));
      const ends = { "data-ends": `${source} ${target}` };
      make(layer, "path", { d: line, "stroke-width": 0.8 + 3 * Math.sqrt(views / largest), ...ends });
      make(layer, "path", { d: head, class: "head", ...ends });
    }
    const candidate = frame.states.find((state) => state.id === frame.candidate);
    if (candidate && this.shown.has(candidate.into)) {
      const { line } = curve(this.shown.get(candidate.id), this.shown.get(candidate.into));
      make(layer, "path", { d: line, class: "into", "stroke-width": 2.6, "data-ends": candidate.id });
    }
  }
}

function curve(from, to) {
  const half = BOX.width / 2;
  const direction = to.x > from.x ? 1 : -1;
  const tip = { x: to.x - direction * half, y: to.y + (direction > 0 ? -3 : 6) };
  const end = `${tip.x - direction * 7},${tip.y}`;
  const head = `M${tip.x},${tip.y}l${-direction * 8},-4.5v9z`;
  if (from.x === to.x) {
    const x = from.x + half;
    const y = from.y - (from === to ? 10 : 0);
    return { line: `M${x},${y}C${x + 26},${y - 4} ${x + 26},${tip.y} ${end}`, head };
  }
  const start = { x: from.x + direction * half, y: from.y + (direction > 0 ? -3 : 6) };
  const middle = (start.x + tip.x) / 2;
  // A long edge along one row would run behind the states between its ends.
  const bow = Math.abs(to.x - from.x) > CELL.width && from.y === to.y ? -direction * 34 : 0;
  const [first, second] = bow ? [start.x + direction * 30, tip.x - direction * 30] : [middle, middle];
  return { line: `M${start.x},${start.y}C${first},${start.y + bow} ${second},${tip.y + bow} ${end}`, head };
}

function showComparisons(panel, judgement) {
  panel.replaceChildren();
  for (const comparison of judgement?.comparisons ?? []) {
    const card = make(panel, "div", { class: "comparison" });
    const title = make(card, "div");
    make(title, "b", {}, `${comparison.outcome[0].toUpperCase()}${comparison.outcome.slice(1)}: `);
    title.append(comparison.name);
    const grid = make(card, "div", { class: "shares" });
    const headings = [
      comparison.below.length ? `Next page, ${comparison.below.length} deep` : "Next page",
      `Candidate (${count(comparison.candidate_visits)})`,
      `Settled (${count(comparison.settled_visits)})`,
    ];
    for (const heading of headings) make(grid, "span", { class: "detail" }, heading);
    for (const [page, ...shares] of comparison.rows) {
      const mark = page === comparison.deciding_row ? "deciding" : "";
      make(grid, "span", { class: mark, title: page }, page);
      shares.forEach((share, side) => {
        const style = `--share:${100 * share}%;--own:${side ? "#1f7fc066" : "#e69f0077"}`;
        make(grid, "span", { class: `bar ${mark}`, style }, `${(100 * share).toFixed(share && share < 0.01 ? 1 : 0)}%`);
      });
    }
    make(card, "div", { class: "detail" }, `${comparison.measure}. ${comparison.reason}`);
  }
  const hidden = judgement ? judgement.tried - judgement.comparisons.length : 0;
  if (hidden) make(panel, "div", { class: "detail" }, `${count(hidden)} more settled states were tried.`);
}
