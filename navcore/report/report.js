// The report's controls. Every picture was drawn beforehand, and this only swaps them in.
const main = document.querySelector("main");
const packed = Uint8Array.from(atob(document.getElementById("parts").textContent), (letter) => letter.charCodeAt(0));
const segments = await new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
segments[0].body = main.innerHTML;
let parts = segments[0];

function bringToLife(root, onPick) {
  for (const diagram of root.querySelectorAll(".diagram")) {
    // Only the map's boxes lead anywhere in a report.
    for (const shape of diagram.querySelectorAll(onPick ? ".arrow" : "[data-key]")) {
      for (const name of ["data-key", "tabindex", "role"]) shape.removeAttribute(name);
    }
    if (!onPick) diagram.querySelectorAll(".toggle").forEach((toggle) => toggle.remove());
    enliven(diagram, onPick);
    const holder = document.createElement("div");
    diagram.replaceWith(holder);
    holder.append(diagram);
    offerSaving(diagram, holder);
  }
  root.querySelectorAll(HTML_FIGURES).forEach((figure) => offerSaving(figure));
}

function show(kind, place) {
  const [section, part] = [document.getElementById(kind), parts[kind][place]];
  section.querySelector(".sentence").textContent = part.sentence;
  section.querySelector(".picture").innerHTML = part.picture;
  if (kind === "flows") {
    section.querySelector("select").selectedIndex = place;
    return bringToLife(section);
  }
  Object.assign(section.querySelector(".close"), { hidden: !place, textContent: `Close ${part.opened}` });
  bringToLife(section, (key) => {
    if (!part.leads[key]) return;
    show(...part.leads[key]);
    document.getElementById(part.leads[key][0]).scrollIntoView({ block: "nearest" });
  });
}

function begin() {
  main.querySelectorAll("section:not(#maps, #flows)").forEach((section) => bringToLife(section));
  if (parts.maps) {
    show("maps", 0);
    main.querySelector("#maps .close").onclick = () => show("maps", 0);
  }
  if (parts.flows?.length) {
    show("flows", 0);
    main.querySelector("#flows select").onchange = (event) => show("flows", event.target.selectedIndex);
  }
  const links = [...document.querySelectorAll("section")].map((section) =>
    Object.assign(document.createElement("a"), { href: `#${section.id}`, textContent: section.querySelector("h2").textContent }),
  );
  document.querySelector("nav").replaceChildren(...links);
}

document.querySelectorAll("body > section").forEach((section) => bringToLife(section));
begin();
const choice = document.getElementById("segment");
if (choice) {
  // Firefox keeps a choice across a reload.
  choice.selectedIndex = 0;
  choice.onchange = () => {
    parts = segments[choice.selectedIndex];
    main.innerHTML = parts.body;
    begin();
  };
}
// Inside a frame, as in the dashboard or a notebook, a link to an anchor would leave the report.
document.onclick = (event) => {
  const link = event.target.closest("a[href^='#']");
  if (!link || location.protocol !== "about:") return;
  event.preventDefault();
  document.getElementById(link.getAttribute("href").slice(1))?.scrollIntoView();
};
document.body.classList.add("is-live");
