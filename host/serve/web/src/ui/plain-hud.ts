// What can be told from the facts that the SDK's rounds and sides publish.

import type { HudItem, Value } from "../generated/records";
import { plain } from "../net/protocol";
import type { Replica } from "../net/replica";
import { capitalised } from "./sentences";

const WHITE: [number, number, number] = [255, 255, 255];
const GOAL_BY_PHASE = new Map([
  ["waiting", "Waiting for more players."],
  ["preparing", "The round is about to begin."],
  ["over", "The next round begins soon."],
]);

/** A game that does not say who the player is has the page fill in what it leaves out. */
export function hasPlainHud(replica: Replica): boolean {
  return [...replica.hud.values()].every((item) => !("Identity" in item));
}

export function plainHud(replica: Replica): HudItem[] {
  const game = replica.facts.get(null);
  const own = replica.facts.get(replica.me ?? 0);
  const read = (value: Value | undefined): unknown => plain(value ?? "None");
  const items: HudItem[] = [];

  const [role, side] = [read(own?.get("role")), read(own?.get("side"))];
  if (role !== undefined) {
    items.push({ Identity: [`Your role is ${role}`, WHITE] });
  } else if (side !== undefined) {
    items.push({ Identity: [`Your side is the ${side}`, WHITE] });
  }
  const [phase, began] = [read(game?.get("phase")), read(game?.get("phase_began"))];
  const objective = GOAL_BY_PHASE.get(String(phase));
  if (objective) {
    items.push({ Objective: objective });
  } else if (typeof began === "number") {
    items.push({ Clock: ["Round time", { Since: began }] });
  }
  const winner = game?.get("winner");
  if (winner) {
    items.push({ Banner: ["The round is over", winnerText(replica, winner), WHITE, null] });
  }
  return items;
}

function winnerText(replica: Replica, winner: Value): string {
  if (winner !== "None" && "Entity" in winner) {
    return winner.Entity === replica.me ? "You won." : `${replica.nameOf(winner.Entity)} won.`;
  }
  return `${capitalised(String(plain(winner)))} won.`;
}
