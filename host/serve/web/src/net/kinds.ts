// Effects and events, read into the types that the SDK declares for their kinds.

import type { EffectValues, EventValues, Field, FieldType } from "../generated/kinds";
import { EFFECT_FIELDS, EVENT_FIELDS } from "../generated/kinds";
import type { Event, Playing, Value, Vec3 } from "../generated/records";
import { type Id, plain } from "./protocol";

export type EffectKind = keyof EffectValues;
export type EventKind = keyof EventValues;

/** Testing `kind` narrows `data`. */
export type Effect<Kind extends EffectKind = EffectKind> = {
  [K in Kind]: {
    kind: K;
    data: EffectValues[K];
    entity: Id;
    on: boolean;
    /** The tick at which it was raised, and where its entity then was. */
    since: number;
    origin: Vec3;
  };
}[Kind];

export type GameEvent = {
  [K in EventKind]: { kind: K; player: Id | null; data: EventValues[K] };
}[EventKind];

/** What stands in for a required value that a plugin has left out. */
const EMPTY: Record<FieldType, unknown> = {
  any: "None",
  bool: false,
  colour: [255, 255, 255, 255],
  entity: 0,
  "entity or none": null,
  float: 0,
  int: 0,
  "map text": "",
  text: "",
  vector: [0, 0, 0],
};

/** `undefined` for a kind of a plugin's own. */
export function readEffect([since, origin, effect]: Playing): Effect | undefined {
  const [kind, entity, on, values] = effect;
  const data = readData(EFFECT_FIELDS, kind, values);
  return data && ({ kind, data, entity, on, since, origin } as Effect);
}

/** `undefined` for a kind of a plugin's own. */
export function readEvent([kind, player, values]: Event): GameEvent | undefined {
  const data = readData(EVENT_FIELDS, kind, values);
  return data && ({ kind, player, data } as GameEvent);
}

/** The number that a map's text begins with. */
export function numberIn(text: string | undefined, otherwise = 0): number {
  const number = Number.parseFloat(text ?? "");
  return Number.isFinite(number) ? number : otherwise;
}

/** The numbers in a map's text, such as `255 128 0`. */
export function numbersIn(text: string | undefined): number[] {
  return (text ?? "").split(/[ ,]+/).map(Number.parseFloat).filter(Number.isFinite);
}

function readData(
  table: Record<string, Field[]>,
  kind: string,
  values: [string, Value][],
): object | undefined {
  if (!Object.hasOwn(table, kind)) {
    return undefined;
  }
  const sent = new Map(values);
  const data: Record<string, unknown> = {};
  for (const [name, type, isOptional] of table[kind] ?? []) {
    const value = convert(sent.get(name) ?? "None", type);
    if (value !== undefined || !isOptional) {
      data[name] = value ?? EMPTY[type];
    }
  }
  return data;
}

/** A plugin can raise a declared kind with values of other types, so none is taken on trust. */
function convert(value: Value, type: FieldType): unknown {
  if (value === "None") {
    return undefined;
  }
  const text = String(plain(value));
  const numbers = numbersIn(text);
  switch (type) {
    case "any":
      return value;
    case "text":
    case "map text":
      return text;
    case "bool":
      return text !== "false" && text !== "0";
    case "int":
    case "float":
    case "entity":
    case "entity or none":
      return numbers[0];
    case "vector":
      return numbers.length >= 3 ? numbers.slice(0, 3) : undefined;
    case "colour":
      return numbers.length >= 3 ? [...numbers, 255].slice(0, 4) : undefined;
    default:
      return type satisfies never;
  }
}
