// A session cookie tells the server which work this browser has. All tabs share it, so each writes
// its own as it reloads or comes to the front.
export default function ({ data }) {
  const secure = location.protocol === "https:" ? "; Secure" : "";
  const write = () => {
    document.cookie = `${data.name}=${data.value}; Path=/; SameSite=Strict${secure}`;
  };
  // A box sends its text when it loses the focus, but not when Escape closes the popover around it.
  const commit = ({ key, target }) => {
    if (key === "Escape" && target.matches("textarea, input:not([role=combobox])")) target.blur();
  };
  window.navcoreTab?.abort();
  const { signal } = (window.navcoreTab = new AbortController());
  for (const event of ["focus", "beforeunload", "pagehide"]) addEventListener(event, write, { signal });
  addEventListener("keydown", commit, { signal, capture: true });
  // A tab that only runs again must not take the cookie from one that is reloading.
  if (sessionStorage.getItem(data.name) !== data.value || !document.cookie.includes(`${data.name}=`)) write();
  sessionStorage.setItem(data.name, data.value);
}
