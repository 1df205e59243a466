// Shows an SVG made by navcore.charts, and reports what is picked. It follows their scripts.
export default function ({ data, key, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(".holder");
  if (root.shown === data) return;
  const memories = (window.diagramMemories ??= {});
  root.innerHTML = root.shown = data;
  enliven(root.firstElementChild, (clicked) => setTriggerValue("clicked", clicked), (memories[key] ??= {}));
  offerSaving(root.firstElementChild, root);
}
