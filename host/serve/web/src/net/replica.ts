// The page's copy of the world's state. It runs no logic: it takes in changes, and works out poses from them.

import { Euler, MathUtils, Matrix4, Quaternion, Vector3 } from "three";
import type { Colour } from "../generated/kinds";
import type {
  Appearance,
  Figure,
  Glide,
  HudItem,
  Menu,
  OwnState,
  Pose,
  RenderMode,
  Solidity,
  Value,
} from "../generated/records";
import type { Triple } from "../map";
import { Clock } from "./clock";
import type { Change, Id } from "./protocol";

/** A move of more than this in one tick is a teleport. */
const LONGEST_STEP = 100;
const ONE = new Vector3(1, 1, 1);

export interface Body {
  pitch: number;
  eyeHeight: number;
  width: number;
  height: number;
  health: number;
  isAlive: boolean;
  team: number;
  /** The map's camera that has taken its view. */
  camera: Id | null;
}

/** What the page alone knows of its own player. */
export interface Own {
  /** Why they see nothing. */
  blind: string | null;
  isFrozen: boolean;
  /** They are dead, and may fly about, or follow another player. */
  flies: boolean;
  watching: Id | null;
  prompt: string | null;
  menu: Menu | null;
  weapons: { name: string; loaded: number | null; reserve: number | null }[];
  held: number;
  isReloading: boolean;
}

/** What the page knows of an entity or a player. */
export class EntityState {
  parent: Id | null = null;
  isVisible = false;
  colour: Colour = [255, 255, 255, 255];
  mode: RenderMode = "normal";
  /** Which of its textures or skins is shown. */
  frame = 0;
  solidity: Solidity = "Solid";
  enabled = true;
  body: Body | undefined;
  /** The path of the model that a plugin has given it. */
  model: string | undefined;
  appearance: Appearance | undefined;
  /** The name of the weapon in its hand, and the tick of its last attack. */
  weapon: string | null = null;
  attackedAt = Number.NEGATIVE_INFINITY;
  glide: Glide | undefined;
  pose: Pose = [
    [0, 0, 0],
    [0, 0, 0, 1],
  ];
  /** Where it stood one tick before `placedAt`. */
  before: Pose | undefined;
  placedAt = 0;

  constructor(
    readonly id: Id,
    /** Its index in the manifest; a player has none, and nor has what a plugin has spawned. */
    readonly source: number | null,
  ) {}
}

export class Replica {
  readonly clock = new Clock();
  readonly entities = new Map<Id, EntityState>();
  readonly facts = new Map<Id | null, Map<string, Value>>();
  /** The name tags that this page may see. */
  readonly names = new Map<Id, string>();
  readonly hud = new Map<string, HudItem>();
  own = ownOf([null, false, false, null, null, null, [[], 0, false]]);
  round = 0;
  me: Id | undefined;

  /** Every type of record has a case here, so a new one fails the type check until it is handled. */
  take(tick: number, { type: name, value }: Change): void {
    switch (name) {
      case "Begin":
        this.clock.rate = value[2];
        break;
      case "Round":
        this.round = value;
        break;
      case "Spawned":
        this.entities.set(value[0], new EntityState(...value));
        break;
      case "Killed":
        this.entities.delete(value);
        break;
      case "Parented":
        this.edit(value[0], { parent: value[1], placedAt: 0 });
        break;
      case "Placed":
        this.place(tick, ...value);
        break;
      case "Moving":
        this.edit(value[0], { glide: value[1] });
        break;
      case "Shown":
      case "Hidden":
        this.edit(value, { isVisible: name === "Shown" });
        break;
      case "Recoloured":
        this.edit(value[0], { colour: value[1], mode: value[2] });
        break;
      case "Framed":
        this.edit(value[0], { frame: value[1] });
        break;
      case "Switched":
        this.edit(value[0], { solidity: value[1], enabled: value[2] });
        break;
      case "Body":
        this.edit(value[0], { body: bodyOf(value[1]) });
        break;
      case "Fact":
        this.setFact(...value);
        break;
      case "Modelled":
        this.edit(value[0], { model: value[1] });
        break;
      case "Dressed":
        this.edit(value[0], { appearance: value[1] });
        break;
      case "Holding":
        this.edit(value[0], { weapon: value[1] });
        break;
      case "Named":
        setOrDelete(this.names, ...value);
        break;
      case "Hud":
        setOrDelete(this.hud, ...value);
        break;
      case "Own":
        this.own = ownOf(value);
        break;
      case "Effect":
      case "PassingEffect":
      case "Event":
        // The parts that draw, play and show these keep what they need of them.
        break;
      default:
        name satisfies never;
    }
  }

  myBody(): Body | undefined {
    return this.entities.get(this.me ?? 0)?.body;
  }

  /** In the world, at the tick that is being drawn. */
  matrix(id: Id, target = new Matrix4()): Matrix4 {
    const tick = this.clock.shown();
    target.identity();
    for (let state = this.entities.get(id); state; state = this.entities.get(state.parent ?? 0)) {
      target.premultiply(
        state.glide
          ? glidingMatrix(state.glide, tick, this.clock.rate)
          : standingMatrix(state, tick),
      );
    }
    return target;
  }

  origin(id: Id): Vector3 {
    return new Vector3().setFromMatrixPosition(this.matrix(id));
  }

  /** What a sentence calls an entity. */
  nameOf(id: Id | null): string {
    const unnamed = this.entities.get(id ?? 0)?.source === null ? "somebody" : "the map";
    return this.names.get(id ?? 0) ?? unnamed;
  }

  noteAttack(id: Id, tick: number): void {
    this.edit(id, { attackedAt: tick });
  }

  private edit(id: Id, fields: Partial<EntityState>): void {
    const state = this.entities.get(id);
    if (state) {
      Object.assign(state, fields);
    }
  }

  /** If it already stood somewhere, that pose is kept, so that the step can be drawn smoothly. */
  private place(tick: number, id: Id, pose: Pose): void {
    const state = this.entities.get(id);
    const wasStanding = state !== undefined && !state.glide && state.placedAt > 0;
    const before = wasStanding ? state.pose : undefined;
    this.edit(id, { pose, before, placedAt: tick, glide: undefined });
  }

  private setFact(subject: Id | null, name: string, value: Value): void {
    const facts = this.facts.get(subject) ?? new Map<string, Value>();
    setOrDelete(facts, name, value === "None" ? null : value);
    setOrDelete(this.facts, subject, facts.size > 0 ? facts : null);
  }
}

/** `angles` are pitch, yaw and roll in degrees. */
export function placed(origin: Triple, angles: Triple): Matrix4 {
  const [pitch, yaw, roll] = angles.map(MathUtils.degToRad);
  return new Matrix4()
    .makeRotationFromEuler(new Euler(roll, pitch, yaw, "ZYX"))
    .setPosition(...origin);
}

function setOrDelete<K, V>(map: Map<K, V>, key: K, value: V | null): void {
  if (value === null) {
    map.delete(key);
  } else {
    map.set(key, value);
  }
}

function bodyOf([pitch, eyeHeight, width, height, health, isAlive, team, camera]: Figure): Body {
  return { pitch, eyeHeight, width, height, health, isAlive, team, camera };
}

function ownOf([blind, isFrozen, flies, watching, prompt, menu, loadout]: OwnState): Own {
  const [carried, held, isReloading] = loadout;
  const weapons = carried.map(([name, loaded, reserve]) => ({ name, loaded, reserve }));
  return { blind, isFrozen, flies, watching, prompt, menu, weapons, held, isReloading };
}

function glidingMatrix([from, trajectory, start]: Glide, tick: number, rate: number): Matrix4 {
  const seconds = Math.max(0, tick - start) / rate;
  const part = (which: 0 | 1): Triple => {
    const value = new Vector3(...from[which]);
    if ("Steady" in trajectory) {
      return value.addScaledVector(new Vector3(...trajectory.Steady[which]), seconds).toArray();
    }
    const [goal, whole] = trajectory.To;
    return value.lerp(new Vector3(...goal[which]), seconds < whole ? seconds / whole : 1).toArray();
  };
  return placed(part(0), part(1));
}

function standingMatrix({ pose, before, placedAt }: EntityState, tick: number): Matrix4 {
  const origin = new Vector3(...pose[0]);
  const rotation = new Quaternion(...pose[1]);
  const back = Math.min(placedAt - tick, 1);
  if (before && back > 0 && origin.distanceTo(new Vector3(...before[0])) < LONGEST_STEP) {
    origin.lerp(new Vector3(...before[0]), back);
    rotation.slerp(new Quaternion(...before[1]), back);
  }
  return new Matrix4().compose(origin, rotation, ONE);
}
