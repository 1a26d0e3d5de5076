// The panel of the picked entity: its state, what it lacks, its links both ways, and its keys.

import { type Entity, labelOf, type MapData, type Triple } from "../map";
import type { Ask } from "../net/connection";
import type { Change, Found, Id, Inspection, Output } from "../net/protocol";
import type { Replica } from "../net/replica";
import type { Picked } from "../view/picker";
import { button, byId, type Child, make, pairs, section } from "./dom";
import { lacksOfEntity, lacksOfLook } from "./lacks";

/** An entity by its id in the running map, by its index in the manifest, or by both. */
interface Which {
  id?: Id | undefined;
  source?: number | undefined;
}

export class Inspector {
  picked: Picked | undefined;
  private readonly state = make("div", "");
  private inspection: Inspection | undefined;
  /** What the panel shows apart from the state. It is redrawn only when that changes, because a
   * click on a button that is replaced is lost. */
  private drawn = "";
  /** The picked entity's index in the manifest. After a restart, it has another id. */
  private source: number | undefined;
  /** What a search has found, and which of those is shown. */
  private found: { text: string; all: Which[]; at: number } | undefined;

  constructor(
    private readonly map: MapData,
    private readonly replica: Replica,
    private readonly ask: Ask,
    private readonly flyTo: (where: Id | Triple) => void,
  ) {
    const find = byId<HTMLInputElement>("find");
    for (const name of new Set(map.manifest.entities.map(labelOf).sort())) {
      byId("names").append(new Option(name));
    }
    find.addEventListener("change", () => {
      this.ask({ find: find.value.trim() });
      find.value = "";
      find.blur();
    });
  }

  pick(picked: Picked | undefined): void {
    this.found = undefined;
    this.open(picked);
  }

  pickOne(which: Which): void {
    this.found = undefined;
    this.openOne(which);
  }

  /** Asking for the same text again steps to the next. */
  showFound({ text, entities, absent }: Found): void {
    const live = entities.map((id) => ({ id, source: this.sourceOf(id) }));
    const all = [...live, ...absent.map((source) => ({ source }))];
    if (all.length === 0) {
      this.pick({ id: undefined });
      this.fill(text, [make("div", "dim", "Nothing in the running map has this name.")]);
      return;
    }
    this.found = { text, all, at: this.found?.text === text ? this.found.at : -1 };
    this.step(1);
  }

  private step(by: number): void {
    if (this.found) {
      const { all, at } = this.found;
      this.found.at = (at + by + all.length) % all.length;
      this.openOne(all[this.found.at] ?? {});
    }
  }

  private sourceOf(id: Id | undefined): number | undefined {
    return this.replica.entities.get(id ?? 0)?.source ?? undefined;
  }

  /** If its id has gone, whatever has been made from the same entity of the map takes its place. */
  private openOne({ id, source }: Which): void {
    const isIt = (it: { source: number | null }): boolean => it.source === source;
    const live =
      this.replica.entities.get(id ?? 0) ?? [...this.replica.entities.values()].find(isIt);
    this.open({ id: live?.id });
    const entity = this.map.manifest.entities[source ?? -1];
    if (!live) {
      this.source = source;
      this.fill(entity ? labelOf(entity) : "", this.describeAbsent(entity));
    }
  }

  private open(picked: Picked | undefined): void {
    this.source = this.sourceOf(picked?.id);
    this.picked = picked;
    this.inspection = undefined;
    this.drawn = "";
    this.ask({ inspect: picked?.id ?? null });
    byId("inspector").hidden = !picked;
    if (picked && picked.id === undefined) {
      const { texture, model } = picked;
      this.fill(model ?? texture ?? "", [
        make("div", "dim", model ? "a static prop" : "a texture of the world"),
        ...section("Lacks", pairs(lacksOfLook(this.map, [texture, model])), "lacking"),
      ]);
    }
  }

  /** After the replica has taken the change in. */
  take(change: Change): void {
    if (change.type === "Framed" && change.value[0] === this.inspection?.id) {
      this.showState(this.inspection);
    }
    const isBack = change.type === "Spawned" && this.sourceOf(change.value[0]) === this.source;
    if (isBack && this.source !== undefined && !this.replica.entities.has(this.picked?.id ?? 0)) {
      this.openOne({ source: this.source });
    }
  }

  show(now: Inspection | null): void {
    if (!now) {
      // This may be the last word on an id that has since been replaced.
      if (this.picked?.id !== undefined && !this.replica.entities.has(this.picked.id)) {
        this.openOne({ source: this.source });
      }
      return;
    }
    if (now.id !== this.picked?.id) {
      return;
    }
    this.inspection = now;
    this.showState(now);
    const drawn = JSON.stringify({ ...now, state: [] });
    if (drawn !== this.drawn) {
      this.drawn = drawn;
      this.fill(now.name || now.class, this.describe(now));
    }
  }

  private showState({ id, state }: Inspection): void {
    const frame = this.replica.entities.get(id)?.frame;
    const rows = frame ? pairs([...state, ["frame", String(frame)]]) : pairs(state);
    this.state.replaceChildren(...section("State", rows));
  }

  private receiverButton({ target, receiver }: Output): Child {
    return receiver === null ? target : button("link", target, () => this.pick({ id: receiver }));
  }

  private senderButton(sender: Entity): Child {
    return button("link", labelOf(sender), () => this.pickOne({ source: sender.index }));
  }

  /** It gives up the focus however it was pressed, as Space then flies upward. */
  private flyButton(where: Id | Triple): Child {
    const fly = button("link", "Fly there", () => {
      fly.blur();
      this.flyTo(where);
    });
    return fly;
  }

  private describeAbsent(entity: Entity | undefined): Child[] {
    if (!entity) {
      return [make("h3", "", "It has been removed")];
    }
    const links = entity.links.map(({ output, target, input }) => [
      [output],
      [`${target}.${input}`],
    ]);
    return [
      make("div", "dim", entity.classname),
      make("h3", "", "It has been removed, or a template has not spawned it yet"),
      this.flyButton(entity.origin),
      ...section("Outputs", links),
      ...section("Keys", pairs(entity.keys)),
    ];
  }

  private describe(now: Inspection): Child[] {
    const { entities, notes } = this.map.manifest;
    const entity = entities[this.replica.entities.get(now.id)?.source ?? -1];
    const incoming = now.senders.flatMap(([sender, number]) => {
      const from = entities[sender];
      const link = from?.links[number];
      return from && link ? [{ from, link }] : [];
    });
    const inputs = incoming.map(({ link }) => link.input || "Use");
    const lacks = new Map([
      ...(entity ? lacksOfEntity(this.map, entity, inputs) : []),
      ...lacksOfLook(this.map, [this.picked?.texture]),
    ]);
    const about = [
      now.class,
      entity && `run by ${entity.component}`,
      entity?.role && `role ${entity.role}`,
    ];
    const outputs = now.outputs.map((link) => {
      const delay = link.delay ? ` after ${link.delay} s` : "";
      return [[link.output], [this.receiverButton(link), `.${link.input}(${link.param})${delay}`]];
    });
    const senders = incoming.map(({ from, link }) => [
      [link.input || "Use"],
      [this.senderButton(from), `.${link.output}`],
    ]);
    const remarks = notes.filter((note) => note.entity === entity?.index);
    return [
      make("div", "dim", about.filter(Boolean).join(", ")),
      this.flyButton(now.id),
      this.state,
      ...section("Lacks", pairs([...lacks]), "lacking"),
      ...section("Notes", pairs(remarks.map((note) => [note.plugin, note.text]))),
      ...section("Outputs", outputs),
      ...section("Inputs from", senders),
      ...section("Keys", pairs(now.keys)),
    ];
  }

  private fill(title: string, children: Child[]): void {
    const close = button("close", "Close", () => this.pick(undefined));
    const { all = [], at = 0 } = this.found ?? {};
    const stepper = make(
      "div",
      "",
      button("link", "Previous", () => this.step(-1)),
      ` ${at + 1} of ${all.length} found `,
      button("link", "Next", () => this.step(1)),
    );
    const top = [close, make("h2", "", title), ...(all.length > 1 ? [stepper] : [])];
    byId("inspector").replaceChildren(...top, ...children);
  }
}
