// How each kind of effect looks at a given age. Nothing is kept between frames, so a paused map holds still.

import { MathUtils, type Matrix4, Vector3 } from "three";
import type { Colour, EffectValues } from "../generated/kinds";
import { type EffectKind, numberIn } from "../net/kinds";
import type { Puffs } from "./puffs";

export interface Moment {
  /** In seconds. */
  age: number;
  origin: Vector3;
  matrix: Matrix4;
  puffs: Puffs;
}

interface Look<Data> {
  /** Seconds, for one that ends by itself. */
  lasts?: number;
  draw(moment: Moment, data: Data): void;
}

export const WHITE: Colour = [255, 255, 255, 255];
const FLAME = [255, 130, 40];
const SPARK = [255, 220, 140];
const BLOOD = [170, 20, 20];
const SOOT = [12, 12, 12];
const UP = new Vector3(0, 0, 1);

export const LOOKS: { [Kind in EffectKind]?: Look<EffectValues[Kind]> } = {
  sprite: { draw: (now, data) => glow(now, 64 * (numberIn(data.scale) || 0.5), data.colour) },
  glow: { draw: (now, data) => glow(now, 2 * numberIn(data.horizontalglowsize, 30), data.colour) },
  dynamic_light: { draw: (now, data) => glow(now, 48, data.colour) },
  trail: { draw: (now, data) => glow(now, numberIn(data.startwidth, 8), data.colour) },
  particles: { draw: (now, data) => jet(now, UP, 48, 1.5, [4, 4], true, data.colour) },
  steam: { draw: (now, data) => vapour(now, data, forward(now)) },
  smoke: { draw: (now, data) => vapour(now, data, UP) },
  spotlight: { draw: spotlight },
  laser: { draw: (now, data) => beam(now, data, numberIn(data.width, 2)) },
  beam: { draw: (now, data) => beam(now, data, numberIn(data.boltwidth, 2)) },
  fire: { draw: fire },
  sparks: { draw: (now, data) => sparks({ ...now, age: now.age % (1 + numberIn(data.maxdelay)) }) },
  tesla: { draw: (now) => sparks({ ...now, age: now.age % 0.6 }) },
  spark: { lasts: 0.6, draw: sparks },
  tesla_spark: { lasts: 0.6, draw: sparks },
  explosion: { lasts: 0.8, draw: explosion },
  shatter: { lasts: 1.2, draw: (now, data) => pieces(now, data, [200, 230, 255], 7) },
  gibs: { lasts: 1.2, draw: (now, data) => pieces(now, data, [110, 90, 70], 14) },
  tracer: { lasts: 0.2, draw: tracer },
  hit_mark: { lasts: 12, draw: hitMark },
};

/** A number from 0 to 1 that looks random, but is the same in every frame. */
export function dice(number: number): number {
  return MathUtils.euclideanModulo(Math.sin(number * 12.9898) * 43758.5453, 1);
}

function scatter(number: number): Vector3 {
  return new Vector3(dice(number + 0.1), dice(number + 0.2), dice(number + 0.3)).subScalar(0.5);
}

function forward({ matrix }: Moment): Vector3 {
  return new Vector3(1, 0, 0).transformDirection(matrix);
}

function glow({ origin, puffs }: Moment, size: number, colour = WHITE): void {
  puffs.put(origin, Math.min(size, 256), colour, (0.7 * colour[3]) / 255, true);
}

/** Puffs that leave the origin one after another, grow, and fade. */
function jet(
  { age, origin, puffs }: Moment,
  way: Vector3,
  length: number,
  seconds: number,
  [first, last]: [number, number],
  glows: boolean,
  colour: number[] = WHITE,
): void {
  const count = 20;
  for (let number = 0; number < count; number++) {
    const turns = age / seconds - number / count;
    if (turns >= 0) {
      const share = turns % 1;
      const seed = number + count * Math.floor(turns);
      const size = MathUtils.lerp(first, last, share);
      const at = scatter(seed).multiplyScalar(Math.max(size / 2, (length * share) / 4));
      at.addScaledVector(way, length * share).add(origin);
      puffs.put(at, 2 * size, colour, 0.6 * (1 - share), glows);
    }
  }
}

function vapour(now: Moment, data: EffectValues["steam" | "smoke"], way: Vector3): void {
  const length = numberIn(data.jetlength, 80);
  const seconds = MathUtils.clamp(length / numberIn(data.speed, 120), 0.2, 20) || 1;
  const first = 1.5 * numberIn(data.startsize, 16);
  const last = 1.5 * numberIn(data.endsize, 16);
  jet(now, way, length, seconds, [first, last], false, data.colour);
}

function fire(now: Moment, data: EffectValues["fire"]): void {
  const size = Math.min(numberIn(data.firesize, 64), 256);
  jet(now, UP, size, 0.9, [size / 3, size / 10], true, FLAME);
}

function spotlight(now: Moment, data: EffectValues["spotlight"]): void {
  const way = forward(now);
  const length = numberIn(data.spotlightlength, 200);
  const width = numberIn(data.spotlightwidth, 50);
  for (let share = 0; share < 1; share += 1 / 16) {
    const at = now.origin.clone().addScaledVector(way, length * share * share);
    now.puffs.put(at, width * (0.5 + share), data.colour ?? WHITE, 0.15 * (1 - share), true);
  }
}

function beam({ puffs }: Moment, data: EffectValues["laser" | "beam"], width: number): void {
  if (!data.from || !data.to) {
    return;
  }
  const from = new Vector3(...data.from);
  const to = new Vector3(...data.to);
  const size = Math.max(4 * width, 6, from.distanceTo(to) / 100);
  const count = Math.ceil((4 * from.distanceTo(to)) / size);
  for (let number = 0; number < count; number++) {
    puffs.put(from.clone().lerp(to, number / count), size, data.colour ?? WHITE, 0.7, true);
  }
}

function thrown(from: Vector3, number: number, speed: number, age: number): Vector3 {
  const at = scatter(number + 50).multiplyScalar(speed * age);
  return at.addScaledVector(UP, -300 * age * age).add(from);
}

function sparks({ age, origin, puffs }: Moment): void {
  for (let number = 0; number < 16 && age < 0.6; number++) {
    puffs.put(thrown(origin, number, 300, age), 4, SPARK, 2 - age / 0.3, true);
  }
}

/** It starts a little way off and below the eyes, where the weapon is. */
function tracer({ age, origin, puffs }: Moment, data: EffectValues["tracer"]): void {
  const eyes = new Vector3(...data.from);
  const way = origin.clone().sub(eyes).normalize();
  const right = way.clone().cross(UP);
  const from = eyes.addScaledVector(way, 36).addScaledVector(right, 8).addScaledVector(UP, -7);
  const count = Math.min(from.distanceTo(origin), 200);
  for (let number = 0; number < count; number++) {
    // They lie closer together at the near end, where they look larger.
    const share = (number / count) ** 2;
    puffs.put(from.clone().lerp(origin, share), 2 + 5 * share, SPARK, 1 - age / 0.2, true);
  }
}

function hitMark({ age, origin, puffs }: Moment, data: EffectValues["hit_mark"]): void {
  const normal = new Vector3(...data.normal);
  for (let number = 0; number < 8 && age < 0.4; number++) {
    const at = thrown(origin, number, 90, age).addScaledVector(normal, 60 * age + 1);
    puffs.put(at, data.is_body ? 7 : 3, data.is_body ? BLOOD : SPARK, 2 - 5 * age, !data.is_body);
  }
  if (data.is_fixed) {
    puffs.put(origin.addScaledVector(normal, 0.5), 8, SOOT, Math.min(2, 12 - age), false);
  }
}

function explosion({ age, origin, puffs }: Moment, data: EffectValues["explosion"]): void {
  const size = MathUtils.clamp(data.radius, 64, 400) * Math.sqrt(age / 0.8);
  for (let number = 0; number < 20; number++) {
    const at = scatter(number).multiplyScalar(size).add(origin);
    puffs.put(at, size, FLAME, 1 - age / 0.8, true);
  }
}

function pieces(
  { age, origin, puffs }: Moment,
  data: EffectValues["gibs" | "shatter"],
  colour: number[],
  size: number,
): void {
  const low = data.low ? new Vector3(...data.low) : origin;
  const high = data.high ? new Vector3(...data.high) : origin;
  const middle = low.clone().lerp(high, 0.5);
  const { count = 48, velocity = [0, 0, 0] } = data as EffectValues["gibs"];
  middle.addScaledVector(new Vector3(...velocity), age);
  for (let number = 0; number < Math.min(count, 48); number++) {
    const from = scatter(number).multiply(high.clone().sub(low)).add(middle);
    puffs.put(thrown(from, number, 160, age), size, colour, Math.min(1, 3 * (1.2 - age)), false);
  }
}
