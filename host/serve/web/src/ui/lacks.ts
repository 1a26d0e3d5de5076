// What the coverage report says is missing: of the whole map, or of one entity or surface in it.

import type { Entity, MapData } from "../map";
import { byId, make, pairs, section } from "./dom";

type Lack = [name: string, reason: string];

const USUAL_REASONS: Record<string, string> = {
  models: "a small box stands in",
  sounds: "no rule names it",
  classes: "nothing runs it",
  keys: "nothing reads it",
  inputs: "nothing acts on it",
  outputs: "never fired",
  targets: "no such entity",
  roles: "nothing has it",
  glass_opaque: "drawn opaque",
  callables: "the game does not give it",
};

export function listLacks({ coverage }: MapData): void {
  const { total, resolved, implemented } = coverage.links;
  const kinds = Object.entries(coverage.missing).flatMap(([kind, names]) => {
    const title = `${kind.replace("_", " ")} (${names.length})`;
    return section(title, pairs(among({ coverage }, kind, () => true)), "lacking");
  });
  byId("lacks").replaceChildren(
    make("h2", "", "What fell to a default"),
    make("div", "dim", `${total} links: ${resolved} work in the engine, ${implemented} here.`),
    ...coverage.unsuited.map((why) => make("div", "", why)),
    ...kinds,
  );
}

export function lacksOfLook(map: MapData, names: (string | undefined)[]): Lack[] {
  return ["textures", "glass_opaque", "models"].flatMap((kind) =>
    among(map, kind, (name) => names.includes(name)),
  );
}

/** `inputs` are those that links send it. */
export function lacksOfEntity(map: MapData, entity: Entity, inputs: string[]): Lack[] {
  const { sounds, models, materials, brush_models } = map.manifest;
  const own = (names: string[]): string[] => names.map((name) => `${entity.classname}.${name}`);
  const hulls = brush_models[entity.brush_model ?? -1]?.hulls ?? [];
  const wanted: Record<string, (string | undefined)[]> = {
    classes: [entity.classname],
    keys: own(entity.keys.map(([key]) => key)),
    inputs: own(inputs),
    outputs: own(entity.links.map((link) => link.output)),
    targets: entity.links.map((link) => link.target),
    sounds: entity.sounds?.map(([, number]) => sounds[number]?.name) ?? [],
    models: [models[entity.prop?.model ?? -1]?.path],
    textures: hulls.map((hull) => materials[hull.material ?? -1]?.name),
  };
  return Object.entries(wanted).flatMap(([kind, names]) => {
    const lower = new Set(names.map((name) => name?.toLowerCase()));
    return among(map, kind, (name) => lower.has(name));
  });
}

function among(
  { coverage }: Pick<MapData, "coverage">,
  kind: string,
  isWanted: (name: string) => boolean,
): Lack[] {
  const reasons = new Map(Object.entries(coverage.reasons[kind] ?? {}));
  const names = coverage.missing[kind]?.filter(isWanted) ?? [];
  return names.map((name) => [name, reasons.get(name) ?? USUAL_REASONS[kind] ?? ""]);
}
