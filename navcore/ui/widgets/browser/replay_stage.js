// Draws one frame of the state-merge view. Text from logs goes in only through textContent.
const [WIDTH, HEIGHT, TALLEST_ROW] = [660, 416, 70];
const [BOX_HEIGHT, GAP] = [33, 32];
// Below this scale the labels could not be read, so a narrow stage scrolls instead.
const SMALLEST_SCALE = 0.85;
const ZOOMS = [1, 1.4, 2];

function make(parent, tag, attributes = {}, text = null) {
  const element = document.createElementNS(parent.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  if (text !== null) element.textContent = text;
  return parent.appendChild(element);
}

const count = (number) => number.toLocaleString("en-US");
const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
const tail = (text, most) => (text.length > most ? `…${text.slice(1 - most)}` : text);
const head = (text, most) => (text.length > most ? `${text.slice(0, most - 1)}…` : text);
const moveTo = (element, { x, y }) => (element.style.transform = `translate(${x}px, ${y}px)`);

class Stage {
  constructor(svg, columns, rows) {
    Object.assign(this, { svg, columns, rows, shown: new Map() });
    this.cell = WIDTH / Math.max(columns, 5);
    this.row = Math.min(HEIGHT / rows, TALLEST_ROW);
    this.box = this.cell - GAP;
    this.letters = Math.floor(this.box / 6.2);
    svg.setAttribute("viewBox", `-10 -10 ${WIDTH + 20} ${rows * this.row + 20}`);
    this.zoom(0);
    this.clear();
  }

  // Returns whether it can zoom out and in from there.
  zoom(level) {
    this.level = level;
    this.svg.style.width = `${100 * ZOOMS[level]}%`;
    this.svg.style.minWidth = `${WIDTH * SMALLEST_SCALE * ZOOMS[level]}px`;
    this.svg.style.maxWidth = `${WIDTH * 1.15 * ZOOMS[level]}px`;
    this.reveal();
    return [level > 0, level < ZOOMS.length - 1];
  }

  // Scrolls the stage, and never the page, if the candidate is out of sight.
  reveal() {
    const place = this.shown.get(this.candidate);
    if (!place) return;
    const view = this.svg.parentElement;
    const scale = this.svg.clientWidth / (WIDTH + 20);
    const [left, top] = [(place.x + 10) * scale - view.clientWidth / 2, (place.y + 10) * scale - view.clientHeight / 2];
    if (Math.abs(left - view.scrollLeft) > (view.clientWidth - this.box * scale) / 2) view.scrollLeft = left;
    if (Math.abs(top - view.scrollTop) > (view.clientHeight - BOX_HEIGHT * scale) / 2) view.scrollTop = top;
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
      const [title, , page, visits] = place.element.children;
      title.textContent = state.name;
      page.textContent = tail(state.page, this.letters);
      visits.textContent = head([count(state.visits), state.note].filter(Boolean).join(" · "), this.letters + 4);
      moveTo(place.element, place);
    }
    this.drawEdges(frame);
    this.candidate = frame.candidate;
    this.reveal();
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
    element.onpointerenter = () => this.highlight(state.id);
    element.onpointerleave = () => this.highlight(null);
    make(element, "title");
    make(element, "rect", { x: -this.box / 2, y: -BOX_HEIGHT / 2, width: this.box, height: BOX_HEIGHT, rx: 7 });
    make(element, "text", { y: -2 });
    make(element, "text", { y: 11 });
    const x = ((cell % this.columns) + 0.5) * this.cell;
    const y = (Math.floor(cell / this.columns) + 0.5) * this.row;
    this.shown.set(state.id, { element, cell, x, y });
    return this.shown.get(state.id);
  }

  // Arrows share lanes, so pointing at a state fades those of the others.
  highlight(id) {
    for (const edge of this.svg.firstElementChild.children) {
      edge.classList.toggle("faded", id !== null && !edge.matches(`[data-ends~="${id}"]`));
    }
  }

  drawEdges(frame) {
    const layer = this.svg.firstElementChild;
    layer.replaceChildren();
    const largest = Math.max(...frame.edges.map((edge) => edge[2]));
    for (const [source, target, views] of frame.edges) {
      const { line, tip } = this.route(source, target);
      const ends = { "data-ends": `${source} ${target}` };
      make(layer, "path", { d: line, "stroke-width": 0.8 + 3 * Math.sqrt(views / largest), ...ends });
      make(layer, "path", { d: tip, class: "head", ...ends });
    }
    const candidate = frame.states.find((state) => state.id === frame.candidate);
    if (candidate && this.shown.has(candidate.into)) {
      const { line } = this.route(candidate.id, candidate.into);
      make(layer, "path", { d: line, class: "into", "stroke-width": 2.6, "data-ends": candidate.id });
    }
  }

  // An arrow keeps to the gaps between the columns and the rows, so that no box hides it.
  route(source, target) {
    const [from, to] = [this.shown.get(source), this.shown.get(target)];
    const half = this.box / 2;
    const direction = to.x > from.x ? 1 : -1;
    const isBeside = from.x === to.x;
    if (isBeside && Math.abs(from.cell - to.cell) === this.columns) {
      const down = Math.sign(to.y - from.y);
      const [x, y] = [from.x + 9 * down, to.y - (down * BOX_HEIGHT) / 2];
      return { line: `M${x},${from.y + (down * BOX_HEIGHT) / 2}V${y - 7 * down}`, tip: `M${x},${y}l-4.5,${-8 * down}h9z` };
    }
    // Arrows leave a box above its middle, and arrive below it.
    const start = { x: from.x + (isBeside ? 1 : direction) * half, y: from.y - 6 };
    const end = { x: to.x - direction * (half + 7), y: to.y + 6 };
    const tip = `M${end.x + direction * 7},${end.y}l${-direction * 8},-4.5v9z`;
    // Those from one state share a lane, and those from its neighbours take others.
    const lane = ((from.cell * 3) % 5) - 2;
    const out = start.x + (isBeside ? 1 : direction) * (GAP / 2 - 2 + 2 * lane);
    const corners = [[out, start.y]];
    if (Math.abs(to.x - from.x) > 1.5 * this.cell) {
      const y = to.y + (from.y > to.y ? 1 : -1) * (this.row / 2 + 2.5 * lane);
      const x = end.x - direction * (GAP / 2 - 5 + lane);
      corners.push([out, y], [x, y], [x, end.y]);
    } else corners.push([out, end.y]);
    return { line: rounded([[start.x, start.y], ...corners, [end.x, end.y]]), tip };
  }
}

function rounded(points) {
  const towards = ([x, y], [toX, toY]) => {
    const share = Math.min(0.5, 9 / (Math.hypot(toX - x, toY - y) || 1));
    return [x + share * (toX - x), y + share * (toY - y)];
  };
  const bends = points.slice(1, -1).map((at, n) => `L${towards(at, points[n])}Q${at} ${towards(at, points[n + 2])}`);
  return `M${points[0]}${bends.join("")}L${points.at(-1)}`;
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
  if (hidden) make(panel, "div", { class: "detail" }, `Also tried: ${counted(hidden, "more settled state")}.`);
}
