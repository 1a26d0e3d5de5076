// What the map and the game say to a player: text on the screen, hints, chat and the feed.

import type { EventValues } from "../generated/kinds";
import type { Event } from "../generated/records";
import type { Ask } from "../net/connection";
import { readEvent } from "../net/kinds";
import type { Replica } from "../net/replica";
import { byId, coloured, make } from "./dom";
import { hasPlainHud } from "./plain-hud";
import { capitalised, sentenceFor } from "./sentences";

const MOST_LINES = 8;
const LINE_SECONDS = 12;
const HINT_SECONDS = 6;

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

  /** An event that is for the game's code, or of a plugin's own kind, is not shown. */
  take(sent: Event): void {
    const event = readEvent(sent);
    if (event?.kind === "text") {
      this.text(event.data);
    } else if (event?.kind === "hint") {
      this.hint(event.data.shown === false ? "" : event.data.text);
    } else if (event?.kind === "refused") {
      this.hint(capitalised(event.data.why));
    } else if (event?.kind === "chat") {
      const { by, name, text } = event.data;
      const speaker = name ?? (by === undefined ? "map" : this.replica.nameOf(by));
      this.addLine("said", `${speaker}: ${text}`);
    } else if (event?.kind === "feed") {
      this.addLine("feed", event.data.text, event.data.colour);
    } else if (event && hasPlainHud(this.replica)) {
      const sentence = sentenceFor(this.replica, event);
      if (sentence) {
        this.addLine("feed", sentence);
      }
    }
  }

  hint(text: string): void {
    byId("hint").replaceChildren(this.until(make("div", "", text), HINT_SECONDS));
  }

  update(): void {
    for (const [element, tick] of this.shown) {
      if (this.replica.clock.now() > tick || !element.isConnected) {
        element.remove();
        this.shown.delete(element);
      }
    }
  }

  private text(data: EventValues["text"]): void {
    const { fadein = 0, holdtime = 4, fadeout = 0, channel = 0 } = data;
    const element = make("div", "", data.text.replaceAll("\\n", "\n"));
    const x = placeOnAxis(data.x);
    const y = placeOnAxis(data.y);
    coloured(element, data.color ?? data.colour);
    Object.assign(element.style, {
      left: `${x.place}%`,
      top: `${y.place}%`,
      translate: `${x.shift}% ${y.shift}%`,
    });
    this.channels.get(channel)?.remove();
    this.channels.set(channel, element);
    byId("texts").append(this.until(element, fadein + holdtime + fadeout));
  }

  private addLine(id: string, text: string, colour?: number[]): void {
    const lines = byId(id);
    lines.append(this.until(coloured(make("div", "", text), colour), LINE_SECONDS));
    if (lines.children.length > MOST_LINES) {
      lines.firstElementChild?.remove();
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
