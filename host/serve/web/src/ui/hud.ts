// The game's HUD items, with the player's own health and weapons.

import type { Clock, HudItem, Scoreboard } from "../generated/records";
import type { Manifest } from "../map";
import type { Effect } from "../net/kinds";
import type { Replica } from "../net/replica";
import { byId, coloured, fill, make } from "./dom";
import { hasPlainHud, plainHud } from "./plain-hud";
import { capitalised, timeText } from "./sentences";

/** In seconds. */
const URGENT = 10;
const HIT_MARK_SECONDS = 0.35;
const LOW_HEALTH = 25;

/** The name of a kind of item, and what an item of that kind holds. */
type Kind = HudItem extends infer Item ? (Item extends unknown ? keyof Item : never) : never;
type Content<K extends Kind> = Extract<HudItem, Record<K, unknown>>[K];

export function itemsOf<K extends Kind>(items: Iterable<HudItem>, kind: K): Content<K>[] {
  return [...items].flatMap((item) => (kind in item ? (Object.values(item) as Content<K>[]) : []));
}

export class Hud {
  /** The key for the scoreboard is down. */
  wantsScores = false;
  private lastHit: Effect<"hit_confirmed"> | undefined;

  constructor(
    private readonly manifest: Manifest,
    private readonly replica: Replica,
  ) {}

  take(effect: Effect): void {
    if (effect.kind === "hit_confirmed") {
      this.lastHit = effect;
    }
  }

  update(): void {
    const { replica } = this;
    const now = replica.clock.secondsSince(0);
    const keys = [...replica.hud.keys()].sort();
    const own = keys.flatMap((key) => replica.hud.get(key) ?? []);
    const kindOf = (item: HudItem): string | undefined => Object.keys(item)[0];
    const isLacking = (item: HudItem): boolean => own.every((it) => kindOf(it) !== kindOf(item));
    const items = hasPlainHud(replica) ? [...own, ...plainHud(replica).filter(isLacking)] : own;

    const clocks = itemsOf(items, "Clock").map((clock) => read(clock, now));
    fill("clocks", clocks, () => clocks.map((clock) => gauge(...clock)));
    const counters = itemsOf(items, "Counter");
    fill("counters", counters, () =>
      counters.map(([label, value, total]) =>
        gauge(label, total === null ? `${value}` : `${value} of ${total}`),
      ),
    );
    showLines("objective", itemsOf(items, "Objective"));
    showLines("prompt", [replica.own.prompt ?? "", ...itemsOf(items, "Prompt")]);
    const banners = itemsOf(items, "Banner").filter(([, , , until]) => (until ?? now) >= now);
    fill("banners", banners, () =>
      banners.map(([title, detail, colour]) =>
        make("div", "", coloured(make("h2", "", title), colour), detail),
      ),
    );
    this.showScores(itemsOf(items, "Scoreboard"));
    this.showSelf(itemsOf(items, "Identity"));
    this.showWeapons();
    this.showHitMark();
  }

  private showScores(given: Scoreboard[]): void {
    const names = [...this.replica.names.values()].sort();
    const everyone: Scoreboard = [
      "Players",
      [],
      names.map((name) => [[name], [255, 255, 255]]),
      false,
    ];
    const boards = given.length > 0 ? given : [everyone];
    const shown = boards.filter(([, , , isOpen]) => isOpen || this.wantsScores);
    fill("scores", shown, () => shown.map(table));
  }

  private showSelf(identities: Content<"Identity">[]): void {
    const name = this.replica.names.get(this.replica.me ?? 0) ?? "";
    fill("identity", [name, identities], () => [
      make("div", "label", name),
      ...identities.map(([text, colour]) => coloured(make("div", "", text), colour)),
    ]);
    const { health = 0, isAlive = false } = this.replica.myBody() ?? {};
    fill("vitals", [health, isAlive], () =>
      isAlive ? [gauge("Health ", `${health}`, health <= LOW_HEALTH)] : [],
    );
  }

  private showWeapons(): void {
    const { weapons, held, isReloading } = this.replica.own;
    const carried = this.replica.myBody()?.isAlive ? weapons : [];
    fill("weapons", [carried, held, isReloading], () =>
      carried.map(({ name, loaded, reserve }, place) => {
        const title = this.manifest.weapons?.find((row) => row.name === name)?.title ?? name;
        const label = `${carried.length > 1 ? `${place + 1} · ` : ""}${capitalised(title)}`;
        if (place !== held) {
          return make("div", "label", label);
        }
        if (loaded === null) {
          return make("div", "figure", label);
        }
        const shots = reserve === null ? `${loaded}` : `${loaded} + ${reserve}`;
        return gauge(label, isReloading ? "Reloading" : shots, loaded === 0);
      }),
    );
  }

  private showHitMark(): void {
    const { lastHit } = this;
    const isFresh = lastHit && this.replica.clock.secondsSince(lastHit.since) < HIT_MARK_SECONDS;
    const mark = lastHit?.data.is_fatal ? "fatal" : "hit";
    byId("crosshair").className = isFresh ? mark : "";
    byId("crosshair").hidden = !this.replica.myBody()?.isAlive;
  }
}

/** A clock's label, its text, and whether it is about to run out. */
function read([label, reading]: Clock, now: number): [string, string, boolean] {
  if ("Until" in reading) {
    const left = reading.Until - now;
    return [label, timeText(Math.ceil(left)), left <= URGENT];
  }
  const text = "Since" in reading ? timeText(now - reading.Since, 1) : timeText(reading.Stopped, 2);
  return [label, text, false];
}

function gauge(label: string, figure: string, isUrgent = false): HTMLElement {
  const parts = [make("div", "label", label), make("div", "figure", figure)];
  return make("div", isUrgent ? "urgent" : "", ...parts);
}

function showLines(id: string, lines: string[]): void {
  fill(id, lines, () => lines.filter(Boolean).map((line) => make("div", "", line)));
}

function table([title, columns, rows]: Scoreboard): HTMLElement {
  const head = make("tr", "", ...columns.map((column) => make("th", "", column)));
  const body = rows.map(([[first = "", ...others], colour]) => {
    const cells = others.map((cell) => make("td", "", cell));
    return make("tr", "", coloured(make("td", "", first), colour), ...cells);
  });
  return make("div", "", make("div", "", title), make("table", "", head, ...body));
}
