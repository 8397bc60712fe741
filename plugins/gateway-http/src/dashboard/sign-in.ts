// Runs inside the page that refuses a browser, so it imports nothing.

const main = document.querySelector("main") as HTMLElement;
const field = document.querySelector("input") as HTMLInputElement;
const problem = document.querySelector(".error") as HTMLElement;

function noAnswer(): never {
  throw new Error("Docket does not answer. Check that it is serving, then try again.");
}

/** Trades a credential for a session and goes on to the dashboard, or else shows the form. */
async function signIn(credential: string, ifRefused: string): Promise<void> {
  try {
    if (!/^[ -~]+$/.test(credential)) throw new Error(ifRefused);
    const init = {
      method: "POST",
      headers: { authorization: `Bearer ${credential}` },
      signal: AbortSignal.timeout(10_000),
    };
    const response = await fetch("v1/session", init).catch(noAnswer);
    if (response.status === 401) throw new Error(ifRefused);
    // A proxy's error page is not the host's answer.
    const { session, cookie, expiresAt, error } = await response.json().catch(noAnswer);
    if (!response.ok) throw new Error(error?.message ?? noAnswer());
    localStorage.setItem("docket-session", session);
    const secure = location.protocol === "https:" ? "; secure" : "";
    // biome-ignore lint/suspicious/noDocumentCookie: cookieStore needs https
    document.cookie = `${cookie}; expires=${new Date(expiresAt).toUTCString()}; samesite=lax${secure}`;
    if (!document.cookie.includes(cookie)) throw new Error("Allow cookies for this site, then try again.");
    history.replaceState(null, "", location.pathname + location.hash);
    location.reload();
  } catch (thrown) {
    problem.textContent = (thrown as Error).message;
    main.hidden = false;
    field.focus();
  }
}

function start(): Promise<void> {
  const ticket = /^#\/sign-in\/(.*)/.exec(location.hash)?.[1];
  if (ticket === undefined) return signIn(localStorage.getItem("docket-session") ?? "", "");
  history.replaceState(null, "", "#/");
  return signIn(ticket, "That link has been used or has expired, or the host has restarted since.");
}

main.addEventListener("submit", (event) => {
  event.preventDefault();
  void signIn(field.value.trim().replace(/^bearer +/i, ""), "That is not this host’s token.");
});
addEventListener("hashchange", start);
void start();

export {};
