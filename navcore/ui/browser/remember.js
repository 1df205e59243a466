// Keeps the key to this browser's work in a session cookie, so that a reload finds the work again.
export default function ({ data }) {
  const secure = location.protocol === "https:" ? "; Secure" : "";
  document.cookie = `${data.name}=${data.key}; Path=/; SameSite=Strict${secure}`;
}
