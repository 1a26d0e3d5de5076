// The live log: each input that reaches an entity, each event for the game, and each new round.

import type { Event, Value } from "../generated/records";
import { labelOf, type Manifest } from "../map";
import { type Id, type LogNotice, plain } from "../net/protocol";
import type { Replica } from "../net/replica";
import { button, byId, type Child, make } from "./dom";
import type { Inspector } from "./inspector";

const KEPT_LINES = 300;

export class Log {
  /** Lines become elements only when drawn: a busy map logs more in a frame than the panel keeps. */
  private waiting: (() => HTMLElement)[] = [];
  /** The server sends a tick's events before the inputs that caused them, so they are held for a frame. */
  private held = { tick: 0, lines: [] as (() => Child[])[], isDue: false };
  private isFollowing = true;
  /** As they were left in the last frame. */
  private height = 0;
  private top = 0;

  constructor(
    private readonly manifest: Manifest,
    private readonly replica: Replica,
    private readonly inspector: Inspector,
  ) {
    byId("log").append(make("div", "dim", "Inputs and events appear here as they happen."));
  }

  inputs({ lines, ends, left_out }: LogNotice): void {
    lines.forEach(({ tick, caller, output, target, class: kind, input, param }, at) => {
      const [from = null, to = null] = ends[at] ?? [];
      const [sender, receiver] = [this.link(from, caller), this.link(to, target || kind)];
      this.add(tick, () => [
        ...(caller && output ? [sender(), `.${output} → `] : []),
        receiver(),
        `.${input}(${param})`,
      ]);
    });
    if (left_out > 0) {
      this.add(lines[0]?.tick ?? 0, () => [`and ${left_out} more`]);
    }
    this.releaseEvents();
  }

  /** A packet's tick is the one after that in which its events were raised. */
  event(tick: number, [kind, player, values]: Event): void {
    if (this.held.tick !== tick - 1) {
      this.releaseEvents();
    }
    const who = player === null ? "" : `${this.playerName(player) ?? "a player"}: `;
    const texts = values.map(([name, value]) => `${name}=${this.describe(value)}`);
    this.held.lines.push(() => [`${who}${kind} ${texts.join(" ")}`]);
    [this.held.tick, this.held.isDue] = [tick - 1, false];
  }

  round(tick: number): void {
    this.releaseEvents();
    const text = `restart: round ${this.replica.round + 1} begins`;
    this.add(tick, () => [make("strong", "", text)]);
  }

  /** It follows the newest line, unless it has been scrolled back. Another panel's opening is no scroll. */
  update(): void {
    if (this.held.isDue) {
      this.releaseEvents();
    }
    this.held.isDue = true;
    const panel = byId("log");
    if (panel.hidden) {
      return;
    }
    if (panel.clientHeight === this.height && panel.scrollTop !== this.top) {
      this.isFollowing = panel.scrollHeight - panel.scrollTop - panel.clientHeight < 24;
    }
    panel.append(...this.waiting.splice(0).map((line) => line()));
    while (panel.children.length > KEPT_LINES) {
      panel.firstElementChild?.remove();
    }
    if (this.isFollowing) {
      panel.scrollTop = panel.scrollHeight;
    }
    [this.height, this.top] = [panel.clientHeight, panel.scrollTop];
  }

  private releaseEvents(): void {
    for (const line of this.held.lines.splice(0)) {
      this.add(this.held.tick, line);
    }
  }

  /** The entity is noted now, so that the link still finds it after a restart. */
  private link(id: Id | null, label: string): () => Child {
    if (id === null) {
      return () => label;
    }
    const source = this.replica.entities.get(id)?.source ?? undefined;
    const name = this.playerName(id) ?? label;
    return () => button("link", name, () => this.inspector.pickOne({ id, source }));
  }

  private describe(value: Value): string {
    if (typeof value !== "object" || !("Entity" in value)) {
      return String(plain(value));
    }
    const entity = this.manifest.entities[this.replica.entities.get(value.Entity)?.source ?? -1];
    return this.playerName(value.Entity) ?? (entity ? labelOf(entity) : `entity ${value.Entity}`);
  }

  private playerName(id: Id): string | undefined {
    const isPlayer = this.replica.entities.get(id)?.body;
    return isPlayer ? (this.replica.names.get(id) ?? "a player") : undefined;
  }

  private add(tick: number, children: () => Child[]): void {
    this.waiting.push(() => make("div", "", make("span", "dim", `${tick} `), ...children()));
    this.waiting = this.waiting.slice(-KEPT_LINES);
  }
}
