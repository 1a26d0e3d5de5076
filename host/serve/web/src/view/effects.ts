// The effects that are on: those in the world, and those on the lights, the fog and the screen.

import { Matrix4, Vector3 } from "three";
import type { Manifest } from "../map";
import { type Effect, type EffectKind, numberIn } from "../net/kinds";
import type { Replica } from "../net/replica";
import { byId } from "../ui/dom";
import type { Lightmap } from "./lightmap";
import { LOOKS, WHITE } from "./looks";
import { Puffs } from "./puffs";
import { Screen } from "./screen";
import { Sprites } from "./sprites";
import type { Stage } from "./stage";
import { Weather } from "./weather";

/** Effects farther off than this are left out. */
const SIGHT = 6000;
/** The most effects at a place, such as marks of shots, that are kept. */
const MOST_PASSING = 256;
/** Flags of a fade. */
const FADES_IN = 1;
const FADE_STAYS = 8;

export class Effects {
  readonly screen = new Screen();
  private readonly running = new Map<string, Effect>();
  private readonly puffs = new Puffs();
  private readonly sprites: Sprites;
  private readonly weather: Weather[];
  private passed = 0;
  private fade: Effect<"fade"> | undefined;

  constructor(
    { sprites = [], precipitation }: Manifest["environment"],
    private readonly replica: Replica,
    private readonly stage: Stage,
    private readonly lightmap: Lightmap | undefined,
  ) {
    this.sprites = new Sprites(sprites, stage.images);
    this.weather = precipitation.map((it) => new Weather(it));
    stage.world.scene.add(this.puffs, this.sprites, ...this.weather);
  }

  startRound(): void {
    this.fade = undefined;
    this.screen.overlay(undefined);
  }

  /** One that `isPassing` belongs to a place, and does not replace the last of its kind. */
  take(effect: Effect, isPassing: boolean): void {
    const { haze } = this.stage.world;
    const key = isPassing ? `${this.passed++ % MOST_PASSING}` : `${effect.entity} ${effect.kind}`;
    if (effect.kind === "light" || effect.kind === "light_fade") {
      this.lightmap?.setPattern(numberIn(effect.data.style), effect.data.pattern);
    } else if (effect.kind === "fog") {
      if (this.replica.entities.get(effect.entity)?.source === haze.fog?.entity) {
        haze.change(effect.on, effect.data);
      }
    } else if (effect.kind === "tonemap") {
      this.screen.expose(effect);
    } else if (effect.kind === "overlay") {
      this.screen.overlay(effect.on ? effect.data.material : undefined);
    } else if (effect.kind === "fade") {
      if (effect.since >= (this.fade?.since ?? 0)) {
        this.fade = effect;
      }
    } else if (effect.on && (effect.kind in LOOKS || effect.kind === "shake")) {
      this.running.set(key, effect);
    } else {
      this.running.delete(key);
    }
  }

  /** Call it once the camera is in place, because a shake moves the camera. */
  update(isFlying: boolean): void {
    this.puffs.wipe();
    this.sprites.wipe();
    for (const weather of this.weather) {
      weather.update(this.stage.camera.position, this.replica.clock.secondsSince(0));
    }
    for (const [key, effect] of this.running) {
      const age = Math.max(0, this.replica.clock.secondsSince(effect.since));
      if (this.isOver(effect, age)) {
        this.running.delete(key);
      } else if (effect.kind === "sprite") {
        this.drawSprite(effect, age);
      } else if (effect.kind !== "shake") {
        this.draw(effect, age);
      } else if (!isFlying) {
        this.shake(effect, age);
      }
    }
    byId("fade").style.background = this.fade && !isFlying ? this.veil(this.fade) : "";
  }

  /** An effect that does not end by itself lasts as long as its entity. */
  private isOver(effect: Effect, age: number): boolean {
    const lasts =
      effect.kind === "shake" ? numberIn(effect.data.duration) : LOOKS[effect.kind]?.lasts;
    return lasts === undefined ? !this.replica.entities.has(effect.entity) : age > lasts;
  }

  /** An effect that ends by itself stays where it was raised. Any other follows its entity. */
  private draw<Kind extends EffectKind>(effect: Effect<Kind>, age: number): void {
    const look = LOOKS[effect.kind];
    const matrix =
      look?.lasts === undefined
        ? this.replica.matrix(effect.entity)
        : new Matrix4().setPosition(...effect.origin);
    const origin = new Vector3().setFromMatrixPosition(matrix);
    if (origin.distanceTo(this.stage.camera.position) < SIGHT) {
      look?.draw({ age, origin, matrix, puffs: this.puffs }, effect.data);
    }
  }

  /** One that the manifest has no picture for, such as a game's own, is a plain glow. */
  private drawSprite(effect: Effect<"sprite">, age: number): void {
    const sprite = this.sprites.of(this.replica.entities.get(effect.entity)?.source ?? -1);
    if (!sprite) {
      this.draw(effect, age);
      return;
    }
    const at = new Vector3().setFromMatrixPosition(this.replica.matrix(effect.entity));
    const eyes = this.stage.camera.position;
    if (at.distanceTo(eyes) < SIGHT) {
      this.sprites.put(sprite, at, eyes, numberIn(effect.data.scale), effect.data.colour ?? WHITE);
    }
  }

  private shake({ data, origin }: Effect<"shake">, age: number): void {
    const eyes = this.stage.camera.position;
    if (data.radius === 0 || eyes.distanceTo(new Vector3(...origin)) < data.radius) {
      const left = 1 - age / (numberIn(data.duration) || 1);
      eyes.z += Math.sin(age * 60) * data.amplitude * 0.3 * left;
    }
  }

  /** The CSS colour that a fade now lays over the view. */
  private veil({ data, since }: Effect<"fade">): string {
    const age = this.replica.clock.secondsSince(since);
    const flags = numberIn(data.spawnflags);
    const hold = numberIn(data.holdtime);
    const seconds = Math.max(numberIn(data.duration), 0.01);
    let share = age / seconds;
    if (flags & FADES_IN) {
      share = 1 - (age - hold) / seconds;
    } else if (age > seconds + hold && !(flags & FADE_STAYS)) {
      share = 0;
    }
    const [red, green, blue, alpha] = data.colour ?? WHITE;
    return `rgb(${red} ${green} ${blue} / ${(Math.min(share, 1) * alpha) / 255})`;
  }
}
