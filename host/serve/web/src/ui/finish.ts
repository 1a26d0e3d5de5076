// The row of a map's own rules that makes a place its finish, for a designer to copy.

import type { Vector3 } from "three";
import type { MapData } from "../map";
import { button, byId, make } from "./dom";

/** What games call the place where a course ends. */
const FINISH_ROLES = ["finish", "end"];
const HALF_WIDTH = 64;
const HEIGHT = 72;

export async function copyFinishRow(map: MapData, feet: Vector3): Promise<void> {
  const [x, y, z] = [Math.round(feet.x), Math.round(feet.y), Math.floor(feet.z)];
  const low = [x - HALF_WIDTH, y - HALF_WIDTH, z].join(", ");
  const high = [x + HALF_WIDTH, y + HALF_WIDTH, z + HEIGHT].join(", ");
  const row = `{"box": [[${low}], [${high}]], "role": "${finishRole(map)}"}`;
  const file = `games/${map.manifest.game}/maps/${map.manifest.map}.json`;

  const panel = byId("row");
  const outcome = make("div", "dim");
  panel.replaceChildren(
    make("h2", "", "A finish here"),
    make("code", "", row),
    outcome,
    make("p", "", `Add it to "roles" in ${file}, and regenerate the map. A new file reads:`),
    make("code", "", `{"roles": [${row}]}`),
    button("", "Close", () => {
      panel.hidden = true;
    }),
  );
  panel.hidden = false;
  try {
    await navigator.clipboard.writeText(row);
    outcome.textContent = "Copied.";
  } catch {
    // A page that is served over plain HTTP to another machine has no clipboard.
    outcome.textContent = "The browser would not copy it. Click it, and press Ctrl+C.";
  }
}

/** A game that needs a finish either has one in this map, or is said to lack it. */
function finishRole({ manifest, coverage }: MapData): string {
  const known = [...manifest.roles.map(({ role }) => role), ...(coverage.missing.roles ?? [])];
  return FINISH_ROLES.find((role) => known.includes(role)) ?? "finish";
}
