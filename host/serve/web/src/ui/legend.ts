// What the colours of the guides that are switched on mean.

import { COLOURS, type Guide, type Ink } from "../view/guides";
import { byId, make } from "./dom";

const MEANINGS: [Guide, Ink, string][] = [
  ["triggers", "trigger", "trigger"],
  ["triggers", "off", "trigger that is switched off"],
  ["clips", "clip", "blocks players"],
  ["clips", "npc_clip", "blocks only characters"],
  ["clips", "ladder", "ladder"],
  ["roles", "role", "place with a role"],
  ["defaults", "lack", "nothing runs it, or if striped, its stand-in is a guess"],
];

export function showLegend(isShown: (guide: Guide) => boolean): void {
  const lines = MEANINGS.filter(([guide]) => isShown(guide)).map(([, ink, meaning]) => {
    const swatch = make("span", "", "■ ");
    swatch.style.color = `#${COLOURS[ink].toString(16).padStart(6, "0")}`;
    return make("div", "", swatch, meaning);
  });
  byId("legend").replaceChildren(...lines);
}
