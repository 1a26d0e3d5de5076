// The designer's panel of the facts that the page has been sent: the game's, and its own player's.

import type { Value } from "../generated/records";
import type { Id } from "../net/protocol";
import { plain } from "../net/protocol";
import type { Replica } from "../net/replica";
import { byId, fill, make, pairs, section } from "./dom";

export function showFacts(replica: Replica): void {
  if (byId("facts").hidden) {
    return;
  }
  const rows = (subject: Id | null): [string, string][] =>
    [...(replica.facts.get(subject) ?? [])].map(([name, value]) => [name, textOf(replica, value)]);
  const [game, own] = [rows(null), rows(replica.me ?? 0)];
  fill("facts", [game, own], () => [
    make("h2", "", "Facts"),
    ...section("The game", pairs(game)),
    ...section("You", pairs(own)),
  ]);
}

function textOf(replica: Replica, value: Value): string {
  if (value !== "None" && "Entity" in value) {
    return replica.nameOf(value.Entity);
  }
  const read = plain(value);
  if (typeof read === "number") {
    return String(Number(read.toFixed(2)));
  }
  return Array.isArray(read) ? read.map(Math.round).join(" ") : String(read);
}
