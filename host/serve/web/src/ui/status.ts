// The line of help at the foot of the page.

import type { Controls } from "../controls";
import { write } from "./dom";

const MOVING = "WASD move · Space jump · C crouch · E use · click attack · R reload or respawn";
const FOR_PLAYERS = {
  free: "Click to take the mouse · WASD move · Tab scores · Enter chat",
  walking: `${MOVING} · 1-9 weapon · G drop · Tab scores · Enter chat · Esc mouse`,
  flying: "WASD fly · Space up · C down · Shift fast · Tab scores",
};
const FOR_DESIGNERS = {
  free: "Click to take the mouse · right-click to pick an entity · WASD move · Enter chat",
  walking: `${MOVING} · wheel weapon · Q pick · Tab scores · Esc mouse`,
  flying: "WASD fly · Space up · C down · Shift fast · Q pick · G land here · F back to the body",
};

export function showHelp(controls: Controls, isDesigner: boolean): void {
  const lines = isDesigner ? FOR_DESIGNERS : FOR_PLAYERS;
  const mode = controls.flight ? "flying" : "walking";
  write("help", lines[controls.hasMouse() || controls.flight ? mode : "free"]);
}
