// The page's copy of the world's state. It runs no logic: it takes in changes, and works out poses from them.

import { Euler, MathUtils, Matrix4, Quaternion, Vector3 } from "three";
import type { Triple } from "../map";
import { Clock } from "./clock";
import type { Change, Colour, Figure, Glide, Id, Plain, Pose, RenderMode } from "./protocol";
import { plain } from "./protocol";

/** A move of more than this in one tick is a teleport. */
const LONGEST_STEP = 100;
const ONE = new Vector3(1, 1, 1);

export class Thing {
  parent: Id | null = null;
  isVisible = false;
  colour: Colour = [255, 255, 255, 255];
  mode: RenderMode = "normal";
  solidity = "Solid";
  enabled = true;
  body: Figure | undefined;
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
    readonly source: number | null,
  ) {}
}

export class Replica {
  readonly clock = new Clock();
  readonly things = new Map<Id, Thing>();
  readonly facts = new Map<Id | null, Map<string, Plain>>();
  round = 0;
  me: Id | undefined;

  take(tick: number, change: Change): void {
    const edit = (id: Id, fields: Partial<Thing>): void => {
      Object.assign(this.things.get(id) ?? {}, fields);
    };
    if (change.Begin) {
      this.clock.rate = change.Begin[2];
    } else if (change.Round !== undefined) {
      this.round = change.Round;
    } else if (change.Spawned) {
      this.things.set(change.Spawned[0], new Thing(...change.Spawned));
    } else if (change.Killed) {
      this.things.delete(change.Killed);
    } else if (change.Parented) {
      edit(change.Parented[0], { parent: change.Parented[1], placedAt: 0 });
    } else if (change.Placed) {
      const [id, pose] = change.Placed;
      const thing = this.things.get(id);
      const before = thing?.glide || !thing?.placedAt ? undefined : thing.pose;
      edit(id, { pose, before, placedAt: tick, glide: undefined });
    } else if (change.Moving) {
      edit(change.Moving[0], { glide: change.Moving[1] });
    } else if (change.Shown || change.Hidden) {
      edit(change.Shown ?? change.Hidden ?? 0, { isVisible: !change.Hidden });
    } else if (change.Recoloured) {
      edit(change.Recoloured[0], { colour: change.Recoloured[1], mode: change.Recoloured[2] });
    } else if (change.Switched) {
      edit(change.Switched[0], { solidity: change.Switched[1], enabled: change.Switched[2] });
    } else if (change.Body) {
      edit(change.Body[0], { body: change.Body[1] });
    } else if (change.Fact) {
      this.setFact(change.Fact[0], change.Fact[1], plain(change.Fact[2]));
    }
  }

  /** In the world, at the tick that is being drawn. */
  matrix(id: Id, target = new Matrix4()): Matrix4 {
    const tick = this.clock.shown();
    target.identity();
    for (let thing = this.things.get(id); thing; thing = this.things.get(thing.parent ?? 0)) {
      target.premultiply(
        thing.glide ? glided(thing.glide, tick, this.clock.rate) : stood(thing, tick),
      );
    }
    return target;
  }

  origin(id: Id): Vector3 {
    return new Vector3().setFromMatrixPosition(this.matrix(id));
  }

  /** Players are numbered in the order in which they joined. */
  playerName(id: Id): string {
    const players = [...this.things.values()].filter((thing) => thing.body);
    return `player ${players.findIndex((player) => player.id === id) + 1}`;
  }

  private setFact(subject: Id | null, name: string, value: Plain | undefined): void {
    const facts = this.facts.get(subject) ?? new Map<string, Plain>();
    if (value === undefined) {
      facts.delete(name);
    } else {
      facts.set(name, value);
    }
    if (facts.size > 0) {
      this.facts.set(subject, facts);
    } else {
      this.facts.delete(subject);
    }
  }
}

/** `angles` are pitch, yaw and roll in degrees. */
export function placed(origin: Triple, angles: Triple): Matrix4 {
  const [pitch, yaw, roll] = angles.map(MathUtils.degToRad);
  return new Matrix4()
    .makeRotationFromEuler(new Euler(roll, pitch, yaw, "ZYX"))
    .setPosition(...origin);
}

function glided([from, course, start]: Glide, tick: number, rate: number): Matrix4 {
  const seconds = Math.max(0, tick - start) / rate;
  const part = (which: 0 | 1): Triple => {
    const value = new Vector3(...from[which]);
    if ("Steady" in course) {
      return value.addScaledVector(new Vector3(...course.Steady[which]), seconds).toArray();
    }
    const [goal, whole] = course.To;
    return value.lerp(new Vector3(...goal[which]), seconds < whole ? seconds / whole : 1).toArray();
  };
  return placed(part(0), part(1));
}

function stood({ pose, before, placedAt }: Thing, tick: number): Matrix4 {
  const [origin, rotation] = [new Vector3(...pose[0]), new Quaternion(...pose[1])];
  const back = Math.min(placedAt - tick, 1);
  if (before && back > 0 && origin.distanceTo(new Vector3(...before[0])) < LONGEST_STEP) {
    origin.lerp(new Vector3(...before[0]), back);
    rotation.slerp(new Quaternion(...before[1]), back);
  }
  return new Matrix4().compose(origin, rotation, ONE);
}
