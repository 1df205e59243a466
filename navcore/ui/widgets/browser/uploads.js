// Streamlit tells the server only of the files that arrived, and drops an upload whose page is left.
// So this reports the files that failed, and holds a click on another page until all are sent.
export default function ({ setTriggerValue }) {
  const state = (window.navcoreUploads ??= {});
  state.report = setTriggerValue;
  if (state.isListening) return;
  state.isListening = true;

  const CHIP = "[data-testid=stFileUploader] [data-testid=stFileChip]";
  const isSending = () => document.querySelector(`${CHIP} [data-testid=stFileChipIconSpinner]`);
  const isIdle = () => !isSending() && document.querySelector("[data-test-script-state=notRunning]");

  // A run of the page that starts during an upload can cancel it, so everything waits for the end.
  function once(isDue, act) {
    const timer = setInterval(() => isDue() && (clearInterval(timer), act()), 300);
  }

  const failed = new Map();
  function noteFailures() {
    for (const icon of document.querySelectorAll(`${CHIP} [data-testid=stFileChipIconError]`)) {
      const chip = icon.closest(CHIP);
      if (failed.has(chip)) continue;
      const name = chip.querySelector("[data-testid=stFileChipName]");
      const box = chip.closest("[data-testid=stFileUploader]");
      failed.set(chip, name.title || name.textContent);
      // Until the others are taken and the box is emptied, it shows the failure itself.
      once(() => !box.isConnected && isIdle(), () => {
        if (failed.size) state.report("failed", [...failed.values()]);
        failed.clear();
      });
    }
  }
  const watcher = new MutationObserver(noteFailures);

  function watch(event) {
    const box = event.target.closest?.("[data-testid=stFileUploader]");
    if (!box) return;
    failed.clear();
    watcher.observe(box, { childList: true, subtree: true });
  }

  function hold(event) {
    const link = event.target.closest?.("[data-testid=stSidebarNavLink]");
    if (!link || !isSending()) return;
    event.preventDefault();
    event.stopPropagation();
    const target = `[data-testid=stSidebarNavLink][href="${link.getAttribute("href")}"]`;
    once(isIdle, () => document.querySelector(target)?.click());
  }

  addEventListener("change", watch, true);
  addEventListener("drop", watch, true);
  addEventListener("click", hold, true);
  addEventListener("beforeunload", (event) => isSending() && event.preventDefault());
}
