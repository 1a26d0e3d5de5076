// What covers the page while the map loads, and once it cannot go on.

import { byId, write } from "./dom";

export function showProgress(share: number): void {
  const bar = byId<HTMLProgressElement>("progress");
  bar.value = Math.max(bar.value, Number.isFinite(share) ? share : 0);
}

export function raiseCurtain(): void {
  byId("curtain").hidden = true;
}

export function dropCurtain(headline: string, detail: string): void {
  write("headline", headline);
  write("detail", detail);
  byId("progress").hidden = true;
  byId("curtain").hidden = false;
  document.exitPointerLock();
}
