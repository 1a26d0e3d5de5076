// Where the camera is: in the body's eyes, behind a body, at one of the map's cameras, or in flight.

import { type Matrix4, Vector3 } from "three";
import type { Controls } from "../controls";
import type { Id } from "../net/protocol";
import { placed, type Replica } from "../net/replica";
import type { Floors } from "./floors";
import type { Walls } from "./walls";

/** In map units, for a camera behind a body. */
const BEHIND = 80;
const ABOVE = 14;
const CLEARANCE = 8;

export interface View {
  matrix: Matrix4;
  /** It looks out of the player's own body. */
  isFirstPerson: boolean;
}

export class Eyes {
  constructor(
    private readonly replica: Replica,
    private readonly controls: Controls,
    private readonly walls: Walls,
    private readonly floors: Floors,
  ) {}

  view(): View {
    const { replica } = this;
    const { flight } = this.controls;
    const me = replica.me ?? 0;
    const { body, appearance } = replica.entities.get(me) ?? {};
    if (flight) {
      return { matrix: this.turned(flight), isFirstPerson: false };
    }
    if (body?.camera && replica.entities.has(body.camera)) {
      return { matrix: replica.matrix(body.camera), isFirstPerson: false };
    }
    // A player who wears a prop must see how it stands.
    const wearsProp = body?.isAlive && typeof appearance === "object" && "Prop" in appearance;
    const followed = replica.own.watching ?? (wearsProp ? me : undefined);
    if (followed !== undefined) {
      return { matrix: this.turned(this.behind(followed)), isFirstPerson: false };
    }
    return { matrix: this.turned(this.eyesOf(me)), isFirstPerson: true };
  }

  private turned(place: Vector3): Matrix4 {
    return placed(place.toArray(), [this.controls.pitch, this.controls.yaw, 0]);
  }

  private eyesOf(id: Id): Vector3 {
    const eyeHeight = this.replica.entities.get(id)?.body?.eyeHeight ?? 0;
    return this.replica.origin(id).add(new Vector3(0, 0, eyeHeight));
  }

  /** Along the line of sight, as far back as the walls allow. */
  private behind(id: Id): Vector3 {
    const eyes = this.eyesOf(id);
    const distance = BEHIND + (this.replica.entities.get(id)?.body?.width ?? 0);
    const wanted = new Vector3(-distance, 0, ABOVE).applyMatrix4(this.turned(eyes));
    const share = this.walls.share(eyes, wanted);
    const place = eyes.clone().lerp(wanted, Math.max(0, share - CLEARANCE / distance));
    const floor = this.floors.heightBelow(place.clone().setZ(Math.max(place.z, eyes.z)));
    return place.setZ(Math.max(place.z, (floor ?? place.z - CLEARANCE) + CLEARANCE / 2));
  }
}
