// The panel of the picked entity: its state, what it lacks, its links both ways, and its keys.

import { answersTo, type Entity, labelOf, type MapData } from "../map";
import type { Ask } from "../net/connection";
import type { Id, Inspection } from "../net/protocol";
import type { Replica } from "../net/replica";
import type { Picked } from "../view/picker";
import { button, byId, type Child, make, pairs, section } from "./dom";
import { lacksOfEntity, lacksOfLook } from "./lacks";

export class Inspector {
  picked: Picked | undefined;
  private readonly state = make("div", "");
  /** All but the state, as last drawn. Drawing it again would swallow a click. */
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
    [this.picked, this.drawn] = [picked, ""];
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

  /** Again with the same name, it goes on to the next. */
  find(name: string): void {
    const found = [...this.replica.things.values()].filter(({ source }) => {
      const entity = this.map.manifest.entities[source ?? -1];
      return entity && answersTo(entity, name.replace(/&\d{4}$/, ""));
    });
    const next = found.find(({ id }) => id > (this.picked?.id ?? 0)) ?? found[0];
    this.pick({ id: next?.id });
    if (!next) {
      this.fill(name, [make("div", "dim", "Nothing in the running map has this name.")]);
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
    this.state.replaceChildren(...section("State", pairs(now.state)));
    const drawn = JSON.stringify({ ...now, state: [] });
    if (drawn !== this.drawn) {
      this.drawn = drawn;
      this.fill(now.name || now.class, this.describe(now));
    }
  }

  nameButton(name: string): Child {
    return name.startsWith("!") ? name : button("link", name, () => this.find(name));
  }

  private describe(now: Inspection): Child[] {
    const { entities, notes } = this.map.manifest;
    const entity = entities[this.replica.things.get(now.id)?.source ?? -1];
    const incoming = entities.flatMap((from) =>
      from.links
        .filter(({ target }) => reaches(from, target, entity))
        .map((link) => ({ from, link })),
    );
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
    const outputs = now.links.map(([output, target, input, param, delay]) => [
      [output],
      [this.nameButton(target), `.${input}(${param})${delay ? ` after ${delay} s` : ""}`],
    ]);
    const senders = incoming.map(({ from, link }) => [
      [link.input || "Use"],
      [this.nameButton(labelOf(from)), `.${link.output}`],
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

function reaches(from: Entity, target: string, to: Entity | undefined): boolean {
  return (
    to !== undefined && (target.toLowerCase() === "!self" ? from === to : answersTo(to, target))
  );
}
