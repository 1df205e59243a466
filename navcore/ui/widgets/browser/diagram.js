// Shows an SVG made by navcore.charts.diagram, traces a box's arrows on hover and reports clicks.
export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(".holder");
  root.innerHTML = data;
  const diagram = root.firstElementChild;
  for (const box of diagram.querySelectorAll("[data-key]")) {
    const pick = () => setTriggerValue("clicked", Number(box.dataset.key));
    box.onclick = pick;
    box.onkeydown = (event) => event.key === "Enter" && pick();
    box.onmouseenter = () => {
      diagram.classList.toggle("tracing", "place" in box.dataset);
      for (const arrow of diagram.querySelectorAll(".arrow")) {
        arrow.classList.toggle("traced", arrow.dataset.ends.split(" ").includes(box.dataset.place));
      }
    };
    box.onmouseleave = () => diagram.classList.remove("tracing");
  }
}
