// What the map and the game say to a player: text on the screen, hints and chat.

import type { EventValues } from "../generated/kinds";
import type { Event, Value } from "../generated/records";
import type { Ask } from "../net/connection";
import { type EventKind, readEvent } from "../net/kinds";
import { plain } from "../net/protocol";
import type { Replica } from "../net/replica";
import { byId, make } from "./dom";

const CHAT_LINES = 8;
const CHAT_SECONDS = 12;
const HINT_SECONDS = 6;
/** Events that are for the game's code, not for its players. */
const UNSPOKEN = new Set<EventKind>([
  "command",
  "equip",
  "fog",
  "health",
  "hud",
  "score",
  "script.cleanup_map",
  "script.kill_players",
  "script.set_player_speed",
  "strip",
]);

export class Messages {
  private readonly channels = new Map<number, HTMLElement>();
  /** Each with the tick at which it goes. */
  private readonly shown = new Map<HTMLElement, number>();

  constructor(
    private readonly replica: Replica,
    ask: Ask,
  ) {
    const line = byId<HTMLInputElement>("say");
    line.addEventListener("blur", () => Object.assign(line, { hidden: true, value: "" }));
    line.addEventListener("keydown", ({ key }) => {
      if (key === "Enter" && line.value.trim()) {
        ask({ say: line.value });
      }
      if (key === "Enter" || key === "Escape") {
        line.blur();
      }
    });
  }

  openChat(): void {
    Object.assign(byId("say"), { hidden: false }).focus();
  }

  /** An event with no display of its own becomes a line of chat that lists its values. */
  take(sent: Event): void {
    const event = readEvent(sent);
    if (event?.kind === "text") {
      this.text(event.data);
    } else if (event?.kind === "hint") {
      const hint = make("div", "", event.data.shown === false ? "" : event.data.text);
      byId("hint").replaceChildren(this.until(hint, HINT_SECONDS));
    } else if (event?.kind === "chat") {
      const { by, text } = event.data;
      this.chat(`${by === undefined ? "map" : this.replica.playerName(by)}: ${text}`);
    } else if (!event || !UNSPOKEN.has(event.kind)) {
      const [kind, , values] = sent;
      const texts = values.map(([name, value]) => `${name} ${this.describe(value)}`);
      this.chat([kind.replaceAll("_", " "), ...texts].join(", "));
    }
  }

  update(): void {
    for (const [element, tick] of this.shown) {
      if (this.replica.clock.now() > tick || !element.isConnected) {
        element.remove();
        this.shown.delete(element);
      }
    }
  }

  private describe(value: Value): string {
    if (value === "None" || !("Entity" in value)) {
      return String(plain(value) ?? "");
    }
    const isPlayer = this.replica.entities.get(value.Entity)?.body !== undefined;
    return isPlayer ? this.replica.playerName(value.Entity) : "the map";
  }

  private text(data: EventValues["text"]): void {
    const { fadein = 0, holdtime = 4, fadeout = 0, channel = 0 } = data;
    const element = make("div", "", data.text.replaceAll("\\n", "\n"));
    const x = placeOnAxis(data.x);
    const y = placeOnAxis(data.y);
    const colour = data.color ?? data.colour;
    Object.assign(element.style, {
      left: `${x.place}%`,
      top: `${y.place}%`,
      translate: `${x.shift}% ${y.shift}%`,
      color: colour ? `rgb(${colour.slice(0, 3).join(" ")})` : "",
    });
    this.channels.get(channel)?.remove();
    this.channels.set(channel, element);
    byId("texts").append(this.until(element, fadein + holdtime + fadeout));
  }

  private chat(text: string): void {
    const said = byId("said");
    said.append(this.until(make("div", "", text), CHAT_SECONDS));
    if (said.children.length > CHAT_LINES) {
      said.firstElementChild?.remove();
    }
  }

  private until(element: HTMLElement, seconds: number): HTMLElement {
    const { clock } = this.replica;
    this.shown.set(element, clock.now() + seconds * clock.rate);
    return element;
  }
}

/**
 * `share` is of the screen: -1 centres, and any other below 0 counts from the far side. The result
 * is in per cent: `place` of the screen, and `shift` of the text's own size.
 */
function placeOnAxis(share = -1): { place: number; shift: number } {
  if (share === -1) {
    return { place: 50, shift: -50 };
  }
  if (share < 0) {
    return { place: 100 + 100 * share, shift: -100 };
  }
  return { place: 100 * share, shift: 0 };
}
