// Shows the cards made by navcore.charts.cards, and reports a picked card or area.
export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(".holder");
  if (root.shown !== data.html) root.innerHTML = root.shown = data.html;
  offerSaving(root);
  for (const card of root.querySelectorAll("[data-card]")) {
    card.classList.toggle("selected", Number(card.dataset.card) === data.selected);
  }
  const pick = (event) => {
    const { area, card } = event.target.closest("[data-area], [data-card]")?.dataset ?? {};
    if (area || card) setTriggerValue("clicked", area ? ["area", Number(area)] : ["card", Number(card)]);
  };
  root.onclick = pick;
  root.onkeydown = (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    pick(event);
  };
}
