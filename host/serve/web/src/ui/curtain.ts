// What covers the page while the map loads, before its player joins, and once it cannot go on.

import { ownName, rememberName } from "../net/identity";
import { byId, write } from "./dom";

let hasEnded = false;

export function showProgress(share: number): void {
  const bar = byId<HTMLProgressElement>("progress");
  bar.value = Math.max(bar.value, Number.isFinite(share) ? share : 0);
}

/** Shows the keys, and waits until the player has given a name and is ready. */
export async function askToJoin(headline: string, detail: string): Promise<void> {
  const form = byId("join");
  const field = byId<HTMLInputElement>("join-name");
  show(headline, detail);
  form.hidden = false;
  field.value = ownName();
  field.focus();
  await new Promise((done) => {
    form.addEventListener("submit", (event) => done(event.preventDefault()));
  });
  rememberName(field.value);
  form.hidden = true;
}

export function raiseCurtain(): void {
  byId("curtain").hidden = !hasEnded;
}

/** Only the first reason is shown, as later ones follow from it. */
export function dropCurtain(headline: string, detail: string): void {
  if (!hasEnded) {
    hasEnded = true;
    show(headline, detail);
    document.exitPointerLock();
  }
}

function show(headline: string, detail: string): void {
  write("headline", headline);
  write("detail", detail);
  byId("progress").hidden = true;
  byId("curtain").hidden = false;
}
