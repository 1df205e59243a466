// Gives every chart on the page its download buttons. It follows charts/saving.js.
export default function () {
  if (window.figureWatcher) return;
  const offer = () => {
    for (const chart of document.querySelectorAll(".js-plotly-plot")) offerSaving(chart, chart.parentElement);
    for (const figure of document.querySelectorAll(HTML_FIGURES)) offerSaving(figure);
  };
  let due = null;
  window.figureWatcher = new MutationObserver(() => {
    due ??= setTimeout(() => {
      due = null;
      offer();
    }, 200);
  });
  window.figureWatcher.observe(document.body, { childList: true, subtree: true });
  offer();
}
