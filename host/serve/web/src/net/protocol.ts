// What goes over the socket: replication's packets, whose types are generated, and the JSON
// requests and notices of host/serve/src/message.rs.

import type * as records from "../generated/records";
import type { Triple } from "../map";

export type Id = records.EntityId;
export type Plain = boolean | number | string | number[];

/** Turns each `{ Name: value }` of a union into `{ type: "Name", value }`, for a `switch`. */
type Tagged<Union> = Union extends unknown
  ? { [Name in keyof Union]: { type: Name; value: Union[Name] } }[keyof Union]
  : never;

/** One record of a packet. */
export type Change = Tagged<records.Record>;

export interface TraceLine {
  tick: number;
  caller: string;
  output: string;
  target: string;
  class: string;
  input: string;
  param: string;
}

export interface Output {
  output: string;
  target: string;
  input: string;
  param: string;
  delay: number;
  /** The first entity that it would reach now. */
  receiver: Id | null;
}

export interface Inspection {
  id: Id;
  class: string;
  name: string;
  keys: [string, string][];
  outputs: Output[];
  /** The manifest's links that reach it as the map starts: an entity's index, and its link's. */
  senders: [entity: number, link: number][];
  state: [string, string][];
}

export interface LogNotice {
  lines: TraceLine[];
  /** For each line. */
  ends: [caller: Id | null, receiver: Id][];
  left_out: number;
}

export interface Found {
  text: string;
  entities: Id[];
  /** Indices into the manifest, of those that are not in the running map. */
  absent: number[];
}

/** Exactly one key is present. */
export interface Notice {
  welcome?: Id;
  clock?: { tick: number; is_paused: boolean; is_held: boolean };
  alive?: number;
  refused?: string;
  /** From the page's own end of the line: the server has fallen silent, or speaks again. */
  silent?: boolean;
  face?: [pitch: number, yaw: number];
  carried?: number;
  log?: LogNotice;
  inspection?: Inspection | null;
  found?: Found;
}

export interface Input {
  forward: number;
  side: number;
  buttons: number;
  look: [pitch: number, yaw: number] | null;
  turns: number;
  carried: number;
}

export type Request =
  | "step"
  | "restart"
  | "respawn"
  | "ask_respawn"
  | "leave"
  | { input: Input }
  | { choose: { menu: string; choice: number } }
  | { weapon: number }
  | { name: string }
  | { pause: boolean }
  | { land: Triple }
  | { say: string }
  | { inspect: Id | null }
  | { find: string }
  | { log: boolean };

export function changeOf(record: records.Record): Change {
  const [type, value] = Object.entries(record)[0] ?? [];
  return { type, value } as Change;
}

export function plain(value: records.Value): Plain | undefined {
  return value === "None" ? undefined : Object.values(value)[0];
}
