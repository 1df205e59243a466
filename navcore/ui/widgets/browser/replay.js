// Plays the frames of navcore.automata.replay, and asks the server for more as they are needed.
// It is joined to replay_stage.js when the component is registered.
const FETCH_AHEAD = 30;
const FRAMES_KEPT = 3000;
const STEP_KEYS = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1, PageDown: -10, PageUp: 10 };
const players = new WeakMap();

class Player {
  constructor(root, id, overview) {
    Object.assign(this, { root, id, overview, step: Number(sessionStorage.getItem(id)), frames: new Map(), playing: false });
    this.stage = new Stage(this.find(".stage"), overview.columns, overview.rows);
    // Most states go in the first steps, so a long run gets a logarithmic axis.
    this.isLong = overview.steps > 200;
    const following = (steps) => steps.find((step) => step > this.step) ?? steps[0];
    const actions = {
      play: () => (this.playing ? this.pause() : this.play()),
      back: () => this.jump(this.step - 1),
      forward: () => (this.pause(), this.advance()),
      promotion: () => this.jump(following(overview.promotions)),
      heavy: () => this.jump(following(overview.heaviest_merges)),
      "zoom-out": () => this.zoom(this.stage.level - 1),
      "zoom-in": () => this.zoom(this.stage.level + 1),
    };
    for (const [name, action] of Object.entries(actions)) this.find(`[data-do=${name}]`).onclick = action;
    this.find("[data-do=promotion]").disabled = !overview.promotions.length;
    this.find("[data-do=heavy]").disabled = !overview.heaviest_merges.length;
    this.find(".step").onchange = (event) => this.jump(Math.round(Number(event.target.value)));
    this.find(".scrub").oninput = (event) => this.jump(this.stepAt(Number(event.target.value)));
    // The scrubber's own keys would move it by a share of its length, which may be no whole step.
    this.find(".scrub").onkeydown = (event) => {
      if (!(event.key in STEP_KEYS)) return;
      event.preventDefault();
      this.jump(this.step + STEP_KEYS[event.key]);
    };
    this.zoom(0);
    this.drawCurve();
  }

  zoom(level) {
    const [canLeave, canEnter] = this.stage.zoom(level);
    this.find("[data-do=zoom-out]").disabled = !canLeave;
    this.find("[data-do=zoom-in]").disabled = !canEnter;
  }

  find(selector) {
    return this.root.querySelector(selector);
  }

  position(step) {
    const { steps } = this.overview;
    return this.isLong ? Math.log1p(step) / Math.log1p(steps) : step / Math.max(steps, 1);
  }

  stepAt(position) {
    const { steps } = this.overview;
    return Math.round(this.isLong ? Math.expm1(position * Math.log1p(steps)) : position * steps);
  }

  drawCurve() {
    const { curve: points, promotions, heaviest_merges: merges } = this.overview;
    const svg = this.find(".curve");
    const x = (step) => (1000 * this.position(step)).toFixed(1);
    const [first, last] = [points[0][1], points.at(-1)[1]];
    svg.replaceChildren();
    const outline = points.map(([step, states]) => `L${x(step)},${60 - (58 * states) / first}`);
    make(svg, "path", { class: "area", d: `M0,60${outline.join("")}V60z` });
    make(svg, "path", { class: "promotions", d: [...new Set(promotions.map(x))].map((at) => `M${at},63v7`).join("") });
    make(svg, "path", { class: "merges", d: merges.map((step) => `M${x(step)},54v0.01`).join("") });
    make(svg, "path", { class: "now" });
    this.find(".axis").textContent =
      `States left against step${this.isLong ? " (logarithmic)" : ""}: from ${count(first)} to ${count(last)}. ` +
      "Blue ticks are promotions, and green dots the heaviest merges.";
  }

  receive(frames) {
    if (this.frames.size > FRAMES_KEPT) this.frames.clear();
    for (const frame of frames) this.frames.set(frame.step, frame);
    if (this.drawn !== this.step) this.show();
  }

  show() {
    const frame = this.frames.get(this.step);
    sessionStorage.setItem(this.id, this.step); // so that the place outlives a switch of view
    this.find(".step").value = this.step;
    this.find(".scrub").value = this.position(this.step);
    this.find(".scrub").setAttribute("aria-valuetext", `Step ${this.step}`);
    this.find(".now").setAttribute("d", `M${1000 * this.position(this.step)},0v70`);
    this.root.classList.toggle("loading", !frame);
    this.drawn = frame?.step;
    this.fetchAhead();
    if (!frame) return;
    const { judgement } = frame;
    this.stage.show(frame);
    showComparisons(this.find(".comparisons"), judgement);
    this.find(".of").textContent = `of ${count(this.overview.steps)} · ${counted(frame.states_left, "state")}`;
    const part = frame.states.length < frame.states_left ? `Showing ${counted(frame.states.length, "state")}. ` : "";
    this.find(".key em").textContent = `${part}Numbers are visits. The busiest arrows are drawn; point at a state to see its own.`;
    this.find(".verdict b").textContent = this.find(".verdict b").dataset.verdict = judgement?.verdict ?? "done";
    this.find(".verdict span").textContent = judgement?.sentence ?? "Every state is settled. This is the final automaton.";
    if (this.playing && judgement) this.later(() => this.advance(), 0.6 * this.pace());
    else this.pause();
  }

  fetchAhead() {
    const last = Math.min(this.step + FETCH_AHEAD, this.overview.steps);
    let missing = this.step;
    while (missing <= last && this.frames.has(missing)) missing += 1;
    clearTimeout(this.fetching);
    if (missing > last) return;
    // A jump also fetches a few frames before, for stepping back.
    const first = missing === this.step ? Math.max(missing - 10, 0) : missing;
    if (first !== this.asked) this.fetching = setTimeout(() => this.ask((this.asked = first)), 120);
  }

  pace() {
    return Number(this.find("select").value);
  }

  later(action, delay) {
    clearTimeout(this.timer);
    this.timer = setTimeout(action, delay);
  }

  advance() {
    const frame = this.frames.get(this.step);
    if (!frame?.judgement) return;
    const isFolding = this.drawn === this.step && frame.states.some((state) => state.into !== null);
    const time = isFolding ? 0.4 * this.pace() : 0;
    this.root.style.setProperty("--fold", `${time}ms`);
    if (isFolding) this.stage.fold(frame);
    this.step += 1;
    this.later(() => this.show(), time);
    this.drawn = undefined;
  }

  jump(step) {
    this.pause();
    clearTimeout(this.timer);
    // Far from here, the places of the last step would only be in the way.
    if (Math.abs(step - this.step) > 1) this.stage.clear();
    this.step = Math.min(Math.max(step, 0), this.overview.steps);
    this.show();
  }

  play() {
    if (this.step === this.overview.steps) this.step = 0;
    this.playing = true;
    this.find(".main").textContent = "Pause";
    this.show();
  }

  pause() {
    if (this.playing && this.drawn === this.step) clearTimeout(this.timer);
    this.playing = false;
    this.find(".main").textContent = "Play";
  }
}

export default function ({ data, parentElement, setStateValue }) {
  let player = players.get(parentElement);
  if (player?.id !== data.id) {
    player?.pause();
    player = new Player(parentElement.querySelector(".replay"), data.id, data.overview);
    players.set(parentElement, player);
  }
  player.ask = (first) => setStateValue("first", first);
  player.receive(data.frames);
  return () => player.pause();
}
