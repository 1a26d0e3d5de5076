// What goes over the socket. Packets are MessagePack: a struct is a list, and a variant is an object with one key.

import type { Triple } from "../map";

export type Id = number;
export type Colour = [red: number, green: number, blue: number, alpha: number];
export type Pose = [origin: Triple, rotation: [number, number, number, number]];
export type Place = [origin: Triple, angles: Triple];
export type Course = { To: [goal: Place, seconds: number] } | { Steady: Place };
export type Glide = [from: Place, course: Course, start: number];
export type RenderMode = "normal" | "translucent" | "additive" | "none";
export type Plain = boolean | number | string | number[];
export type Value = "None" | { [type: string]: Plain };
export type Named = [string, Value][];

export type Figure = [
  pitch: number,
  eyeHeight: number,
  width: number,
  height: number,
  health: number,
  isAlive: boolean,
  team: number,
  camera: Id | null,
];

export type Playing = [
  since: number,
  origin: Triple,
  effect: [kind: string, entity: Id, on: boolean, data: Named],
];

/** Exactly one key is present. */
export interface Change {
  Begin?: [format: string, version: number, rate: number];
  Round?: number;
  Spawned?: [Id, source: number | null];
  Killed?: Id;
  Parented?: [Id, parent: Id | null];
  Placed?: [Id, Pose];
  Moving?: [Id, Glide];
  Shown?: Id;
  Hidden?: Id;
  Recoloured?: [Id, Colour, RenderMode];
  Switched?: [Id, solidity: string, enabled: boolean];
  Body?: [Id, Figure];
  Fact?: [subject: Id | null, name: string, Value];
  Effect?: [holder: Id, Playing];
  Event?: [kind: string, player: Id | null, data: Named];
}

export type Packet = [tick: number, changes: Change[]];

export interface TraceLine {
  tick: number;
  caller: string;
  output: string;
  target: string;
  class: string;
  input: string;
  param: string;
}

export interface Inspection {
  id: Id;
  class: string;
  name: string;
  keys: [string, string][];
  links: [output: string, target: string, input: string, param: string, delay: number][];
  state: [string, string][];
}

/** Exactly one key is present. */
export interface Notice {
  welcome?: Id;
  clock?: { tick: number; is_paused: boolean };
  face?: [pitch: number, yaw: number];
  log?: { lines: TraceLine[]; left_out: number };
  inspection?: Inspection | null;
}

export interface Input {
  forward: number;
  side: number;
  buttons: number;
  look: [pitch: number, yaw: number] | null;
  turns: number;
}

export type Request =
  | "step"
  | "restart"
  | "respawn"
  | { input: Input }
  | { pause: boolean }
  | { land: Triple }
  | { say: string }
  | { inspect: Id | null }
  | { log: boolean };

export function plain(value: Value): Plain | undefined {
  return value === "None" ? undefined : Object.values(value)[0];
}

/** The named values of an effect or an event. A map's keys come as text. */
export class Data {
  readonly values: Map<string, Plain | undefined>;

  constructor(named: Named) {
    this.values = new Map(named.map(([name, value]) => [name, plain(value)]));
  }

  text(name: string): string {
    return String(this.values.get(name) ?? "");
  }

  number(name: string, otherwise = 0): number {
    const number = Number.parseFloat(this.text(name));
    return Number.isFinite(number) ? number : otherwise;
  }

  numbers(name: string): number[] {
    return this.text(name).split(/[ ,]+/).map(Number.parseFloat).filter(Number.isFinite);
  }
}
