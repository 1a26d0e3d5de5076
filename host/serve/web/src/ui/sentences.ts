// Times, and the events that the SDK declares, in words for a player.

import type { GameEvent } from "../net/kinds";
import type { Replica } from "../net/replica";

/** Such as `1:05` or `1:05.20`. */
export function timeText(seconds: number, decimals = 0): string {
  const scale = 10 ** decimals;
  const rounded = Math.floor(Math.max(0, seconds) * scale + 1e-6) / scale;
  const rest = (rounded % 60).toFixed(decimals);
  return `${Math.floor(rounded / 60)}:${rounded % 60 < 10 ? "0" : ""}${rest}`;
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** For a game with a plain HUD, which has no feed of its own. `undefined` if it is not worth a line. */
export function sentenceFor(replica: Replica, event: GameEvent): string | undefined {
  const isOwn = event.player === replica.me;
  const subject = isOwn ? "You" : capitalised(replica.nameOf(event.player));
  const was = isOwn ? "were" : "was";
  switch (event.kind) {
    case "finished": {
      const { place, time } = event.data;
      const inTime = time === undefined ? "" : ` in ${timeText(time, 2)}`;
      return `${subject} finished${inTime}${place === undefined ? "" : `, in place ${place}`}`;
    }
    case "split":
      return `${subject} reached stage ${event.data.stage} in ${timeText(event.data.time, 2)}`;
    case "trap":
      return `${replica.nameOf(event.data.by)} set off a trap`;
    case "tagged":
      return `${subject} ${was} caught by ${replica.nameOf(event.data.by)}`;
    case "infected":
      return `${subject} ${was} infected by ${replica.nameOf(event.data.by)}`;
    case "barricade_broken":
      return `${replica.nameOf(event.data.by)} broke a barricade`;
    case "pickup":
      return `${subject} picked something up`;
    default:
      return undefined;
  }
}
