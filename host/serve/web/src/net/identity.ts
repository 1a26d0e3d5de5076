// What the page tells the server of its player: a name, a secret of the browser's from which their
// lasting id follows, and a ticket of the tab's that gets its seat back after a reload.

export function greeting(): URLSearchParams {
  return new URLSearchParams({
    name: ownName(),
    secret: token(localStorage, "secret"),
    ticket: token(sessionStorage, "ticket"),
  });
}

export function hasHadSeat(): boolean {
  return sessionStorage.getItem("ticket") !== null;
}

export function giveUpSeat(): void {
  sessionStorage.removeItem("ticket");
}

/** The tab's own name, or else the last that was chosen in this browser. */
export function ownName(): string {
  return sessionStorage.getItem("name") ?? localStorage.getItem("name") ?? "";
}

export function rememberName(name: string): void {
  sessionStorage.setItem("name", name);
  localStorage.setItem("name", name);
}

function token(storage: Storage, key: string): string {
  const value = storage.getItem(key) ?? crypto.getRandomValues(new Uint32Array(4)).join("-");
  storage.setItem(key, value);
  return value;
}
