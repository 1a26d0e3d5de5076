// The effects that are on: those in the world, and those on the lights, the fog and the screen.

import { Matrix4, Vector3 } from "three";
import { type Change, Data, type Id } from "../net/protocol";
import type { Replica } from "../net/replica";
import { byId } from "../ui/dom";
import type { Lightmap } from "./lightmap";
import { LOOKS } from "./looks";
import { Puffs } from "./puffs";
import type { Stage } from "./stage";

/** Effects farther off than this are left out. */
const SIGHT = 6000;
const FADES_IN = 1;
const FADE_STAYS = 8;

interface Running {
  kind: string;
  entity: Id;
  since: number;
  origin: Vector3;
  data: Data;
}

export class Effects {
  private readonly running = new Map<string, Running>();
  private readonly puffs = new Puffs();
  private fade: Running | undefined;

  constructor(
    private readonly replica: Replica,
    private readonly stage: Stage,
    private readonly lightmap: Lightmap | undefined,
  ) {
    stage.world.scene.add(this.puffs);
  }

  take(change: Change): void {
    if (change.Round !== undefined) {
      this.fade = undefined;
    }
    if (!change.Effect) {
      return;
    }
    const [, [since, origin, [kind, entity, on, named]]] = change.Effect;
    const running = { kind, entity, since, origin: new Vector3(...origin), data: new Data(named) };
    const { haze } = this.stage.world;
    if (kind === "light" || kind === "light_fade") {
      this.lightmap?.setPattern(running.data.number("style"), running.data.text("pattern"));
    } else if (kind === "fog" && this.replica.things.get(entity)?.source === haze.fog?.entity) {
      haze.change(on, running.data);
    } else if (kind === "fade" && since >= (this.fade?.since ?? 0)) {
      this.fade = running;
    } else if (on && (LOOKS.has(kind) || kind === "shake")) {
      this.running.set(`${entity} ${kind}`, running);
    } else {
      this.running.delete(`${entity} ${kind}`);
    }
  }

  /** Once the camera is in place, which a shake then moves. */
  update(isFlying: boolean): void {
    const { replica, puffs } = this;
    const eyes = this.stage.camera.position;
    puffs.wipe();
    for (const [key, { kind, entity, since, origin, data }] of this.running) {
      const [look, age] = [LOOKS.get(kind), Math.max(0, replica.clock.secondsSince(since))];
      const lasts = look ? look.lasts : data.number("duration");
      if (lasts === undefined ? !replica.things.has(entity) : age > lasts) {
        this.running.delete(key);
        continue;
      }
      const matrix =
        lasts === undefined ? replica.matrix(entity) : new Matrix4().setPosition(origin);
      const at = new Vector3().setFromMatrixPosition(matrix);
      if (look && at.distanceTo(eyes) < SIGHT) {
        look.draw({ data, age, origin: at, matrix, puffs });
      } else if (!look && !isFlying && at.distanceTo(eyes) < (data.number("radius") || Infinity)) {
        eyes.z += Math.sin(age * 60) * data.number("amplitude") * 0.3 * (1 - age / (lasts || 1));
      }
    }
    byId("fade").style.background = this.fade && !isFlying ? this.veil(this.fade) : "";
  }

  private veil({ data, since }: Running): string {
    const [age, flags] = [this.replica.clock.secondsSince(since), data.number("spawnflags")];
    const [hold, seconds] = [data.number("holdtime"), Math.max(data.number("duration"), 0.01)];
    const isOver = age > seconds + hold && !(flags & FADE_STAYS);
    const share = flags & FADES_IN ? 1 - (age - hold) / seconds : isOver ? 0 : age / seconds;
    const [red, green, blue, alpha = 255] = data.numbers("colour");
    return `rgb(${red} ${green} ${blue} / ${(Math.min(share, 1) * alpha) / 255})`;
  }
}
