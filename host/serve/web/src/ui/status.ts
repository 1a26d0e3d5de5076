// The lines that are always there: help, place, clock, and the player's and the game's state.

import type { Vector3 } from "three";
import type { Controls } from "../controls";
import type { Plain } from "../net/protocol";
import type { Replica } from "../net/replica";
import { byId, write } from "./dom";

const HELP = {
  free: "Click to take the mouse · right-click to pick an entity · WASD move · Enter chat",
  walking:
    "WASD move · Space jump · C crouch · E use · click shoot · Q pick · R respawn · Esc mouse",
  flying: "WASD fly · Space up · C down · Shift fast · Q pick · G land here · F back to the body",
};

export function showStatus(replica: Replica, controls: Controls, eyes: Vector3): void {
  const mode = controls.flight ? "flying" : "walking";
  write("help", HELP[controls.hasMouse() || controls.flight ? mode : "free"]);
  write("where", eyes.toArray().map(Math.round).join(" "));

  const { health, isAlive } = replica.myBody() ?? {};
  const own = [isAlive ? `health ${health}` : "dead: R respawns", ...facts(replica, replica.me)];
  write("vitals", [facts(replica, null).join(" · "), own.join(" · ")].join("\n"));
  showClock(replica);
}

export function showClock({ clock, round }: Replica): void {
  write("clock", `round ${round + 1} · tick ${Math.floor(clock.now())}`);
  byId("pause").ariaPressed = String(clock.isPaused);
}

function facts(replica: Replica, subject: number | null | undefined): string[] {
  const text = (value: Plain): string => {
    if (typeof value !== "number") {
      return Array.isArray(value) ? value.map(Math.round).join(" ") : String(value);
    }
    return replica.entities.get(value)?.body ? replica.playerName(value) : `${+value.toFixed(2)}`;
  };
  const known = subject === undefined ? [] : [...(replica.facts.get(subject) ?? [])];
  return known.map(([name, value]) => `${name.replaceAll("_", " ")} ${text(value)}`);
}
