// What the map and the game say to a player: text on the screen, hints and chat.

import type { Ask } from "../net/connection";
import { type Change, Data } from "../net/protocol";
import type { Replica } from "../net/replica";
import { byId, make } from "./dom";

const CHAT_LINES = 8;
const CHAT_SECONDS = 12;
const HINT_SECONDS = 6;
/** Events that are for the game's code, not for its players. */
const UNSPOKEN = /^(command|health|hud|fog|equip|strip|score|script\..*)$/;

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

  take(change: Change): void {
    if (!change.Event) {
      return;
    }
    const [kind, , named] = change.Event;
    const data = new Data(named);
    if (kind === "text") {
      this.text(data);
    } else if (kind === "hint") {
      const hint = make("div", "", data.text("shown") === "false" ? "" : data.text("text"));
      byId("hint").replaceChildren(this.until(hint, HINT_SECONDS));
    } else if (kind === "chat") {
      const by = data.values.has("by") ? this.replica.playerName(data.number("by")) : "map";
      this.chat(`${by}: ${data.text("text")}`);
    } else if (!UNSPOKEN.test(kind)) {
      const values = named.map(([name, value]) => {
        const isPlayer = typeof value === "object" && "Entity" in value;
        return `${name} ${isPlayer ? this.nameOf(data.number(name)) : data.text(name)}`;
      });
      this.chat([kind.replaceAll("_", " "), ...values].join(", "));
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

  private nameOf(id: number): string {
    return this.replica.things.get(id)?.body ? this.replica.playerName(id) : "the map";
  }

  /** A place is a share of the screen: -1 is the middle, and any other below 0 counts from the far side. */
  private text(data: Data): void {
    const element = make("div", "", data.text("text").replaceAll("\\n", "\n"));
    const [x, y] = ["x", "y"].map((axis) => {
      const share = data.number(axis, -1);
      return share === -1 ? [50, -50] : share < 0 ? [100 + 100 * share, -100] : [100 * share, 0];
    });
    Object.assign(element.style, {
      left: `${x?.[0]}%`,
      top: `${y?.[0]}%`,
      translate: `${x?.[1]}% ${y?.[1]}%`,
      color: `rgb(${data.numbers("color").slice(0, 3).join(" ")})`,
    });
    const seconds = data.number("fadein") + data.number("holdtime", 4) + data.number("fadeout");
    this.channels.get(data.number("channel"))?.remove();
    this.channels.set(data.number("channel"), element);
    byId("texts").append(this.until(element, seconds));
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
