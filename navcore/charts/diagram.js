// Brings a diagram to life, in the dashboard and in the report: picking, tracing, pan and zoom.
// `memory` keeps the zoom and the focus for when the same diagram is drawn again.
function enliven(diagram, onPick, memory = {}) {
  const svg = diagram.querySelector("svg");
  let hasDragged = false;
  for (const shape of diagram.querySelectorAll("[data-key]")) {
    const pick = () => {
      memory.focus = shape.matches(":focus-visible") ? shape.dataset.key : null;
      onPick(Number(shape.dataset.key), shape);
    };
    shape.onclick = () => hasDragged || pick();
    shape.onkeydown = (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      pick();
    };
    shape.onmouseenter = shape.onfocus = () => {
      diagram.classList.toggle("tracing", "place" in shape.dataset);
      for (const arrow of diagram.querySelectorAll("[data-ends]")) {
        arrow.classList.toggle("traced", arrow.dataset.ends.split(" ").includes(shape.dataset.place));
      }
    };
    shape.onmouseleave = shape.onblur = () => diagram.classList.remove("tracing");
    if (shape.dataset.key === memory.focus) shape.focus({ preventScroll: true });
  }
  if (!diagram.classList.contains("zoomable")) return;

  const whole = svg.getAttribute("viewBox");
  const [, , width, height] = whole.split(" ").map(Number);
  const within = (value, low, high) => Math.min(Math.max(value, low), high);
  const look = (x, y, scale) => {
    const view = { whole, scale, x: within(x, 0, width - width / scale), y: within(y, 0, height - height / scale) };
    svg.setAttribute("viewBox", [view.x, view.y, width / scale, height / scale].join(" "));
    diagram.classList.toggle("zoomed", scale > 1);
    memory.view = view;
  };
  // The point that is `across` and `down` of the way through the view stays where it is.
  const zoom = (factor, across = 0.5, down = 0.5) => {
    const { x, y, scale } = memory.view;
    const next = within(scale * factor, 1, 6);
    look(x + across * (width / scale - width / next), y + down * (height / scale - height / next), next);
  };
  const pan = (right, down) => {
    const { x, y, scale } = memory.view;
    const perPixel = width / scale / svg.getBoundingClientRect().width;
    look(x + right * perPixel, y + down * perPixel, scale);
  };
  const kept = memory.view?.whole === whole ? memory.view : { x: 0, y: 0, scale: 1 };
  look(kept.x, kept.y, kept.scale);

  const buttons = document.createElement("div");
  buttons.className = "zoom";
  for (const [text, label, factor] of [["+", "Zoom in", 1.4], ["\u2212", "Zoom out", 1 / 1.4], ["All", "Show the whole diagram", 0]]) {
    const button = buttons.appendChild(document.createElement("button"));
    Object.assign(button, { textContent: text, title: label, ariaLabel: label, onclick: () => zoom(factor) });
  }
  diagram.prepend(buttons);
  // A plain wheel scrolls the page. A pinch on a touchpad comes as a wheel with Ctrl.
  svg.onwheel = (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    const frame = svg.getBoundingClientRect();
    zoom(Math.exp(-event.deltaY / 300), (event.clientX - frame.left) / frame.width, (event.clientY - frame.top) / frame.height);
  };
  let grip = null;
  svg.onpointerdown = (event) => {
    grip = event;
    hasDragged = false;
  };
  svg.onpointermove = (event) => {
    if (!grip || !event.buttons || memory.view.scale === 1) return;
    const [right, down] = [grip.clientX - event.clientX, grip.clientY - event.clientY];
    hasDragged ||= Math.hypot(right, down) > 3;
    if (!hasDragged) return;
    pan(right, down);
    grip = event;
  };
  diagram.onkeydown = (event) => {
    const step = { ArrowLeft: [-60, 0], ArrowRight: [60, 0], ArrowUp: [0, -60], ArrowDown: [0, 60] }[event.key];
    if (!step || memory.view.scale === 1) return;
    event.preventDefault();
    pan(...step);
  };
}
