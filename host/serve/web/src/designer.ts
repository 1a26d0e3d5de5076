// What a designer has beyond a player: guides, the inspector, facts, the log, flying and the clock.

import { Box3, Vector2, Vector3 } from "three";
import type { MapData, Triple } from "./map";
import type { Ask } from "./net/connection";
import type { Change, Id, Notice } from "./net/protocol";
import type { Page, Tools } from "./page";
import { byId, write } from "./ui/dom";
import { showFacts } from "./ui/facts";
import { copyFinishRow } from "./ui/finish";
import { Inspector } from "./ui/inspector";
import type { Label } from "./ui/labels";
import { listLacks } from "./ui/lacks";
import { showLegend } from "./ui/legend";
import { Log } from "./ui/log";
import { onKey, onPress, onToggle } from "./ui/toolbar";
import { GUIDES, type Guide, Guides } from "./view/guides";
import { Picker } from "./view/picker";

export class Designer implements Tools {
  private readonly guides: Guides;
  private readonly picker: Picker;
  private readonly inspector: Inspector;
  private readonly log: Log;
  private isPaused = false;
  private hasBegun = false;

  constructor(
    private readonly map: MapData,
    private readonly page: Page,
    private readonly ask: Ask,
  ) {
    const { stage, scenery, actors, replica } = page;
    listLacks(map);
    this.guides = new Guides(map, stage);
    actors.guides = this.guides;
    this.picker = new Picker(stage, scenery, actors, replica);
    this.inspector = new Inspector(map, replica, ask, (where) => this.flyTo(where));
    this.log = new Log(map.manifest, replica, this.inspector);
  }

  begin(): void {
    this.hasBegun = true;
    this.bindKeys();
    const { entities, roles, brush_models } = this.map.manifest;
    const hasSpawn =
      entities.some((entity) => entity.treatment === "spawn") ||
      roles.some((place) => place.role === "spawn");
    if (!hasSpawn) {
      const [low = [], high = []] = brush_models[0]?.bounds ?? [];
      this.page.controls.fly(new Vector3(...low).lerp(new Vector3(...high), 0.5));
    }
  }

  take(tick: number, change: Change): void {
    this.inspector.take(change);
    if (change.type === "Event") {
      this.log.event(tick, change.value);
    } else if (change.type === "Round" && this.hasBegun) {
      this.log.round(tick);
    }
  }

  notice(notice: Notice): void {
    if (notice.clock) {
      this.isPaused = notice.clock.is_paused;
      this.showClock();
    } else if (notice.log) {
      this.log.inputs(notice.log);
    } else if (notice.found) {
      this.inspector.showFound(notice.found);
    } else if (notice.inspection !== undefined) {
      this.inspector.show(notice.inspection);
    }
  }

  update(): void {
    const { replica, stage, controls } = this.page;
    this.picker.mark(this.inspector.picked?.id);
    this.log.update();
    showFacts(replica);
    write("where", stage.camera.position.toArray().map(Math.round).join(" "));
    byId("fly").ariaPressed = String(controls.flight !== undefined);
    this.showClock();
  }

  labels(): Label[] {
    const roles = this.guides.isShown("roles") ? this.map.manifest.roles : [];
    return roles.map(({ role, origin, bounds }) => ({
      kind: "role",
      text: role,
      at: bounds
        ? new Vector3(...bounds[0]).lerp(new Vector3(...bounds[1]), 0.5)
        : new Vector3(...origin).add(new Vector3(0, 0, 28)),
    }));
  }

  private showClock(): void {
    const { clock, round } = this.page.replica;
    write("clock", `round ${round + 1} · tick ${Math.floor(clock.now())}`);
    byId("pause").ariaPressed = String(this.isPaused);
  }

  private bindKeys(): void {
    const { ask } = this;
    const { controls, stage } = this.page;
    const canvas = stage.renderer.domElement;
    for (const guide of Object.keys(GUIDES) as Guide[]) {
      onToggle(guide, (on) => {
        this.guides.show(guide, on);
        byId("lacks").hidden = !this.guides.isShown("defaults");
        showLegend((it) => this.guides.isShown(it));
      });
    }
    onToggle("showing-facts", (on) => {
      byId("facts").hidden = !on;
    });
    onToggle("logging", (on) => {
      byId("log").hidden = !on;
      ask({ log: on });
    });
    onPress("fly", () => controls.fly(controls.flight ? undefined : stage.camera.position.clone()));
    onPress("pause", () => ask({ pause: !this.isPaused }));
    onPress("step", () => {
      controls.flush();
      ask(this.isPaused ? "step" : { pause: true });
    });
    onPress("respawn", () => ask("respawn"));
    onPress("restart", () => ask("restart"));
    onPress("finish", () => copyFinishRow(this.map, this.feet()));
    onKey("KeyG", () => this.land());
    onKey("KeyQ", () => this.inspector.pick(this.picker.pick(new Vector2())));
    canvas.addEventListener("mousedown", ({ button, offsetX, offsetY }) => {
      const { clientWidth, clientHeight } = canvas;
      const point = new Vector2((2 * offsetX) / clientWidth - 1, 1 - (2 * offsetY) / clientHeight);
      if (button === 2 && !controls.hasMouse()) {
        this.inspector.pick(this.picker.pick(point));
      }
    });
  }

  /** Flies to where the entity fills the view, without turning. */
  private flyTo(where: Id | Triple): void {
    const bounds = Array.isArray(where)
      ? new Box3().expandByPoint(new Vector3(...where))
      : this.picker.boundsOf(where);
    const distance = 64 + 0.6 * bounds.getSize(new Vector3()).length();
    const back = this.page.stage.camera.getWorldDirection(new Vector3()).multiplyScalar(-distance);
    this.page.controls.fly(bounds.getCenter(new Vector3()).add(back));
  }

  private land(): void {
    const { controls, replica } = this.page;
    const body = replica.myBody();
    if (!controls.flight || !body) {
      return;
    }
    if (!body.isAlive) {
      this.ask("respawn");
    }
    this.ask({ land: this.feet().toArray() });
    // Or the G that has landed the body would also drop its weapon.
    controls.letGo();
    controls.fly(undefined);
  }

  /** Where the body stands, or would under the flying camera. */
  private feet(): Vector3 {
    const { controls, replica } = this.page;
    const { flight } = controls;
    const eyeHeight = replica.myBody()?.eyeHeight ?? 0;
    return flight?.clone().setZ(flight.z - eyeHeight) ?? replica.origin(replica.me ?? 0);
  }
}
