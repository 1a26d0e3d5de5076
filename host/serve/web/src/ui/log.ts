// The live log: each input that reaches an entity, and each event for the game.

import type { Event } from "../generated/records";
import { plain, type TraceLine } from "../net/protocol";
import { byId, type Child, make } from "./dom";
import type { Inspector } from "./inspector";

const KEPT_LINES = 300;

export class Log {
  /** Lines become elements only when drawn: a busy map logs more in a frame than the panel keeps. */
  private waiting: (() => HTMLElement)[] = [];

  constructor(private readonly inspector: Inspector) {
    byId("log").append(make("div", "dim", "Inputs and events appear here as they happen."));
  }

  inputs(lines: TraceLine[], leftOut: number): void {
    const name = (text: string): Child => this.inspector.nameButton(text);
    for (const { tick, caller, output, target, class: kind, input, param } of lines) {
      this.add(tick, () => [
        ...(caller && output ? [name(caller), `.${output} → `] : []),
        name(target || kind),
        `.${input}(${param})`,
      ]);
    }
    if (leftOut > 0) {
      this.add(lines[0]?.tick ?? 0, () => [`and ${leftOut} more`]);
    }
  }

  /** A packet's tick is the one after that in which its events were raised. */
  event(tick: number, [kind, , values]: Event): void {
    const texts = values.map(([name, value]) => `${name}=${plain(value)}`);
    this.add(tick - 1, () => [`${kind} ${texts.join(" ")}`]);
  }

  /** It follows the newest line, unless it has been scrolled back. */
  update(): void {
    const panel = byId("log");
    if (this.waiting.length === 0 || panel.hidden) {
      return;
    }
    const isAtEnd = panel.scrollHeight - panel.scrollTop - panel.clientHeight < 24;
    panel.append(...this.waiting.splice(0).map((line) => line()));
    while (panel.children.length > KEPT_LINES) {
      panel.firstElementChild?.remove();
    }
    if (isAtEnd) {
      panel.scrollTop = panel.scrollHeight;
    }
  }

  private add(tick: number, children: () => Child[]): void {
    this.waiting.push(() => make("div", "", make("span", "dim", `${tick} `), ...children()));
    this.waiting = this.waiting.slice(-KEPT_LINES);
  }
}
