// Saves any figure as SVG or PNG, in the dashboard and in the report. The SVG has only plain
// shapes and text, with their styles written out, so that any drawing program opens it.
const SVG = "http://www.w3.org/2000/svg";
const PAINT = [
  "fill", "fill-opacity", "stroke", "stroke-width", "stroke-opacity", "stroke-dasharray", "stroke-linejoin",
  "opacity", "font-size", "font-weight", "text-anchor",
];

function shape(parent, tag, attributes) {
  const made = parent.appendChild(document.createElementNS(SVG, tag));
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return made;
}

// Browsers give a mixed colour as color(srgb ...), which few other programs read.
function plainColour(value) {
  return value.replace(/color\(srgb (\S+) (\S+) ([\d.]+)(?: \/ (\S+))?\)/, (_, ...parts) => {
    const channels = parts.slice(0, 3).map((part) => Math.round(255 * part));
    return parts[3] ? `rgba(${channels}, ${parts[3]})` : `rgb(${channels})`;
  });
}

function copyDrawing(drawing, into, place) {
  const copy = into.appendChild(drawing.cloneNode(true));
  const originals = drawing.querySelectorAll("*");
  copy.querySelectorAll("*").forEach((own, index) => {
    const style = getComputedStyle(originals[index]);
    for (const name of ["class", "style", "tabindex", "role"]) own.removeAttribute(name);
    for (const name of PAINT) own.setAttribute(name, plainColour(style.getPropertyValue(name)));
    if (originals[index].closest(".toggle, .draglayer")) own.setAttribute("display", "none");
  });
  copy.removeAttribute("style");
  for (const [name, value] of Object.entries(place)) copy.setAttribute(name, value);
}

function copyText(node, into, at) {
  const style = getComputedStyle(node.parentElement);
  const range = document.createRange();
  let line = null;
  for (let index = 0, letter; index < node.length; index += letter.length) {
    letter = String.fromCodePoint(node.data.codePointAt(index));
    range.setStart(node, index);
    range.setEnd(node, index + letter.length);
    const { x, y, width, height } = at(range.getBoundingClientRect());
    if (!width || (!line && !letter.trim())) continue;
    if (line?.top !== y) {
      const look = { fill: plainColour(style.color), "font-size": style.fontSize, "font-weight": style.fontWeight };
      line = { top: y, left: x, text: shape(into, "text", { x, y: y + 0.78 * height, lengthAdjust: "spacingAndGlyphs", ...look }) };
    }
    line.text.textContent += letter;
    if (letter.trim()) line.text.setAttribute("textLength", x + width - line.left);
  }
}

function copyInto(into, node, at) {
  if (node.nodeType === Node.TEXT_NODE) return copyText(node, into, at);
  if (node.nodeType !== Node.ELEMENT_NODE || node.matches(".saving, .zoom, style")) return;
  const place = at(node.getBoundingClientRect());
  if (node.namespaceURI === SVG) return place.width && copyDrawing(node, into, place);
  const style = getComputedStyle(node);
  const stroke = parseFloat(style.borderLeftWidth) ? plainColour(style.borderLeftColor) : "none";
  const fill = style.backgroundColor === "rgba(0, 0, 0, 0)" ? "none" : plainColour(style.backgroundColor);
  if (fill !== "none" || stroke !== "none") shape(into, "rect", { ...place, fill, stroke, rx: parseFloat(style.borderTopRightRadius) });
  for (const child of node.childNodes) copyInto(into, child, at);
}

function asSvg(figure, background) {
  const margin = 12;
  const frame = figure.getBoundingClientRect();
  const [width, height] = [figure.scrollWidth, frame.height].map((size) => Math.ceil(size + 2 * margin));
  const at = (box) => ({
    x: box.left - frame.left + figure.scrollLeft + margin, y: box.top - frame.top + margin, width: box.width, height: box.height,
  });
  const svg = shape(document.createDocumentFragment(), "svg", {
    width, height, viewBox: `0 0 ${width} ${height}`, "font-family": "Helvetica, Arial, sans-serif",
  });
  shape(svg, "rect", { width, height, fill: background });
  for (const child of figure.childNodes) copyInto(svg, child, at);
  return { width, height, text: new XMLSerializer().serializeToString(svg) };
}

async function asPng({ width, height, text }) {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(text)}`;
  await image.decode();
  const canvas = Object.assign(document.createElement("canvas"), { width: 3 * width, height: 3 * height });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Promise((done) => canvas.toBlob(done));
}

function asCsv(table) {
  // An apostrophe keeps a spreadsheet from running a text as a formula.
  const cell = (own) => `"${own.innerText.trim().replace(/^(?![+-]?[\d.,]+( points|%)?$)[=+\-@\t\r']/, "'$&").replaceAll('"', '""')}"`;
  return "\ufeff" + [...table.rows].map((row) => [...row.cells].map(cell).join(",")).join("\n");
}

// `holder` takes the buttons. It is apart from the figure where that scrolls or is not ours.
function offerSaving(figure, holder = figure) {
  if (holder.querySelector(":scope > .saving")) return;
  const drawn = () => asSvg(figure, getComputedStyle(document.querySelector(".stApp") ?? document.documentElement).backgroundColor);
  const table = figure.querySelector(":scope > table");
  const files = {
    SVG: () => new Blob([drawn().text], { type: "image/svg+xml" }),
    PNG: () => asPng(drawn()),
    ...(table && { CSV: () => new Blob([asCsv(table)], { type: "text/csv" }) }),
  };
  holder.style.position = "relative";
  const buttons = holder.appendChild(document.createElement("div"));
  buttons.className = "saving";
  for (const [kind, content] of Object.entries(files)) {
    const button = buttons.appendChild(document.createElement("button"));
    Object.assign(button, { textContent: kind, ariaLabel: `Download this figure as ${kind}` });
    button.onclick = async () => {
      const href = URL.createObjectURL(await content());
      Object.assign(document.createElement("a"), { href, download: `figure.${kind.toLowerCase()}` }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60000);
    };
  }
}

// The figures that are made of HTML.
const HTML_FIGURES = ".bars, .behaviors, .measures, .sides";
