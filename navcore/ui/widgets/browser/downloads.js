// Text that was typed just before a click on a download has not reached the server yet. So the click
// is held, and repeated once the server has finished a run that knows everything typed before it.
export default function ({ data, setStateValue }) {
  const state = (window.navcoreDownloads ??= {});
  state.listening?.abort();
  state.listening = new AbortController();

  function hold(event) {
    const box = event.target.closest?.("[data-testid=stDownloadButton]")?.closest("[class*=st-key-]");
    if (!box || state.isRepeating) return;
    event.stopPropagation();
    state.held = { id: String(Math.random()), key: [...box.classList].find((name) => name.startsWith("st-key-")) };
    setStateValue("held", state.held.id);
  }
  addEventListener("click", hold, { signal: state.listening.signal, capture: true });

  if (state.held && state.held.id === data.done) {
    const { key } = state.held;
    state.held = null;
    setTimeout(() => {
      state.isRepeating = true;
      [...document.querySelectorAll(`.${key} button`)].find((button) => button.offsetParent)?.click();
      state.isRepeating = false;
    });
  }
}
