// Scrolls the container around it into view, once for each new thing that the user has picked.
export default function ({ data, parentElement }) {
  if (window.revealed === data) return;
  window.revealed = data;
  const panel = (parentElement.host ?? parentElement).closest("[class*='st-key-panel']");
  setTimeout(() => panel?.scrollIntoView({ behavior: "smooth", block: "nearest" }), 250);
}
