// The panel of the picked entity: its state, what it lacks, its links both ways, and its keys.

import { type Entity, labelOf, type MapData } from "../map";
import type { Ask } from "../net/connection";
import type { Change, Id, Inspection, Output } from "../net/protocol";
import type { Replica } from "../net/replica";
import type { Picked } from "../view/picker";
import { button, byId, type Child, make, pairs, section } from "./dom";
import { lacksOfEntity, lacksOfLook } from "./lacks";

export class Inspector {
  picked: Picked | undefined;
  private readonly state = make("div", "");
  private inspection: Inspection | undefined;
  /** What the panel shows apart from the state. It is redrawn only when that changes, because a
   * click on a button that is replaced is lost. */
  private drawn = "";

  constructor(
    private readonly map: MapData,
    private readonly replica: Replica,
    private readonly ask: Ask,
    private readonly flyTo: (id: Id) => void,
  ) {
    const find = byId<HTMLInputElement>("find");
    for (const name of new Set(map.manifest.entities.map(labelOf).sort())) {
      byId("names").append(new Option(name));
    }
    find.addEventListener("change", () => {
      this.find(find.value.trim());
      find.value = "";
      find.blur();
    });
  }

  pick(picked: Picked | undefined): void {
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

  /** Asks the server whom a name stands for. It answers with `showFound`. */
  find(text: string): void {
    this.ask({ find: text });
  }

  /** If one of them is picked already, the next one is. */
  showFound(text: string, entities: Id[]): void {
    const next = entities.find((id) => id > (this.picked?.id ?? 0)) ?? entities[0];
    this.pick({ id: next });
    if (next === undefined) {
      this.fill(text, [make("div", "dim", "Nothing in the running map has this name.")]);
    }
  }

  /** After the replica has taken the change in. */
  take(change: Change): void {
    if (change.type === "Framed" && change.value[0] === this.inspection?.id) {
      this.showState(this.inspection);
    }
  }

  show(now: Inspection | null): void {
    if (!now) {
      this.state.replaceChildren(make("h3", "", "It has been removed"));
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

  nameButton(name: string): Child {
    return name.startsWith("!") ? name : button("link", name, () => this.find(name));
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
    return button("link", labelOf(sender), () => {
      const all = [...this.replica.entities.values()];
      const built = all.filter(({ source }) => source === sender.index).map(({ id }) => id);
      this.showFound(labelOf(sender), built);
    });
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
      button("link", "Fly there", () => this.flyTo(now.id)),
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
    byId("inspector").replaceChildren(close, make("h2", "", title), ...children);
  }
}
