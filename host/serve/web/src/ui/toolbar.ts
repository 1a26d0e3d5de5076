// The buttons along the top, each of which also has a key, and the keys that have no button.

import { isForTheMap } from "../controls";
import { byId, onClick } from "./dom";

export function onPress(id: string, act: () => void): void {
  const button = byId(id);
  onClick(button, act);
  onKey(button.dataset.key ?? "", () => button.click(), id === "step");
}

export function onToggle(id: string, act: (on: boolean) => void): void {
  onPress(id, () => {
    const on = byId(id).ariaPressed !== "true";
    byId(id).ariaPressed = String(on);
    act(on);
  });
}

export function onKey(code: string, act: () => void, repeats = false): void {
  addEventListener("keydown", (event) => {
    if (event.code === code && isForTheMap(event) && (repeats || !event.repeat)) {
      event.preventDefault();
      act();
    }
  });
}
