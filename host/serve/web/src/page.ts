// Joins the parts: hands each what the server says, binds the keys, and draws the frames.

import { type Matrix4, Vector2, Vector3 } from "three";
import { Controls } from "./controls";
import type { Packet } from "./generated/records";
import type { MapData } from "./map";
import { Connection, type Listener } from "./net/connection";
import { readEffect } from "./net/kinds";
import { type Change, changeOf, type Id, type Notice } from "./net/protocol";
import { placed, Replica } from "./net/replica";
import { Sounds } from "./sounds";
import { dropCurtain, raiseCurtain } from "./ui/curtain";
import { byId } from "./ui/dom";
import { copyFinishRow } from "./ui/finish";
import { Inspector } from "./ui/inspector";
import { placeLabels } from "./ui/labels";
import { Log } from "./ui/log";
import { Messages } from "./ui/messages";
import { showClock, showStatus } from "./ui/status";
import { onKey, onPress, onToggle } from "./ui/toolbar";
import { Actors } from "./view/actors";
import { Effects } from "./view/effects";
import { GUIDES, type Guide, Guides } from "./view/guides";
import { Picker } from "./view/picker";
import type { Scenery } from "./view/scenery";
import type { Stage } from "./view/stage";

export class Page implements Listener {
  private readonly connection = new Connection();
  private readonly replica = new Replica();
  private readonly controls: Controls;
  private readonly guides: Guides;
  private readonly actors: Actors;
  private readonly effects: Effects;
  private readonly picker: Picker;
  private readonly sounds: Sounds;
  private readonly inspector: Inspector;
  private readonly log: Log;
  private readonly messages: Messages;
  private drawnAt = performance.now();

  constructor(
    private readonly map: MapData,
    private readonly stage: Stage,
    private readonly scenery: Scenery,
  ) {
    const { ask } = this.connection;
    const { replica } = this;
    this.controls = new Controls(stage.renderer.domElement, ask);
    this.guides = new Guides(map, stage);
    this.actors = new Actors(map.manifest, replica, stage, scenery, this.guides);
    this.effects = new Effects(replica, stage, scenery.lightmap);
    this.picker = new Picker(stage, scenery, this.actors, replica);
    this.sounds = new Sounds(map.manifest, replica);
    this.inspector = new Inspector(map, replica, ask, (id) => this.flyTo(id));
    this.log = new Log(this.inspector);
    this.messages = new Messages(replica, ask);
  }

  async start(): Promise<void> {
    await this.sounds.load();
    this.connection.open(this);
  }

  packet([tick, records]: Packet): void {
    this.replica.clock.hear(tick);
    const changes = records.map(changeOf);
    for (const change of changes) {
      this.take(tick, change);
    }
    if (changes[0]?.type === "Begin") {
      this.begin();
    }
  }

  notice(notice: Notice): void {
    if (notice.welcome) {
      this.replica.me = notice.welcome;
    } else if (notice.clock) {
      this.replica.clock.set(notice.clock.tick, notice.clock.is_paused);
      showClock(this.replica);
    } else if (notice.face) {
      this.controls.face(notice.face);
    } else if (notice.carried !== undefined) {
      this.controls.carry(notice.carried);
    } else if (notice.log) {
      this.log.inputs(notice.log.lines, notice.log.left_out);
    } else if (notice.found) {
      this.inspector.showFound(notice.found.text, notice.found.entities);
    } else if (notice.inspection !== undefined) {
      this.inspector.show(notice.inspection);
    }
  }

  closed(why: string): void {
    this.stage.renderer.setAnimationLoop(null);
    this.sounds.isMuted = true;
    this.sounds.update(this.stage.camera, 0);
    if (why) {
      dropCurtain("The server has turned this page away", `${why}. Reload to try again.`);
    } else {
      dropCurtain(
        "The server has gone",
        "Start dotbsp serve again, and open the address it prints.",
      );
    }
  }

  private take(tick: number, change: Change): void {
    this.replica.take(tick, change);
    this.actors.take(change);
    this.inspector.take(change);
    if (change.type === "Round") {
      this.effects.startRound();
    } else if (change.type === "Event") {
      this.log.event(tick, change.value);
      this.messages.take(change.value);
    } else if (change.type === "Effect") {
      const effect = readEffect(change.value[1]);
      if (effect) {
        this.effects.take(effect);
        this.sounds.take(effect);
      }
    }
  }

  private begin(): void {
    this.bindKeys();
    const { entities, brush_models } = this.map.manifest;
    if (!entities.some((entity) => entity.treatment === "spawn")) {
      const [low = [], high = []] = brush_models[0]?.bounds ?? [];
      this.fly(new Vector3(...low).lerp(new Vector3(...high), 0.5));
    }
    this.stage.renderer.setAnimationLoop(() => this.draw());
    raiseCurtain();
  }

  private bindKeys(): void {
    const { ask } = this.connection;
    const { camera, renderer } = this.stage;
    for (const guide of Object.keys(GUIDES) as Guide[]) {
      onToggle(guide, (on) => {
        this.guides.show(guide, on);
        byId("lacks").hidden = !this.guides.isShown("defaults");
      });
    }
    onToggle("logging", (on) => {
      byId("log").hidden = !on;
      ask({ log: on });
    });
    onToggle("mute", (on) => {
      this.sounds.isMuted = on;
    });
    onToggle("fly", (on) => this.fly(on ? camera.position.clone() : undefined));
    onPress("pause", () => ask({ pause: !this.replica.clock.isPaused }));
    onPress("step", () => {
      this.controls.flush();
      ask(this.replica.clock.isPaused ? "step" : { pause: true });
    });
    onPress("restart", () => ask("restart"));
    onPress("finish", () => copyFinishRow(this.map, this.feet()));
    onKey("KeyR", () => ask("respawn"));
    onKey("KeyG", () => this.land());
    onKey("KeyQ", () => this.inspector.pick(this.picker.pick(new Vector2())));
    onKey("Enter", () => {
      this.controls.letGo();
      this.messages.openChat();
    });
    renderer.domElement.addEventListener("mousedown", ({ button, offsetX, offsetY }) => {
      const { clientWidth, clientHeight } = renderer.domElement;
      const point = new Vector2((2 * offsetX) / clientWidth - 1, 1 - (2 * offsetY) / clientHeight);
      if (button === 2 && !this.controls.hasMouse()) {
        this.inspector.pick(this.picker.pick(point));
      }
    });
  }

  private fly(from: Vector3 | undefined): void {
    byId("fly").ariaPressed = String(from !== undefined);
    this.controls.fly(from);
  }

  /** Flies to where the entity fills the view, without turning. */
  private flyTo(id: Id): void {
    const bounds = this.picker.boundsOf(id);
    const distance = 64 + 0.6 * bounds.getSize(new Vector3()).length();
    const back = this.stage.camera.getWorldDirection(new Vector3()).multiplyScalar(-distance);
    this.fly(bounds.getCenter(new Vector3()).add(back));
  }

  private land(): void {
    const { flight } = this.controls;
    const body = this.replica.myBody();
    if (!flight || !body) {
      return;
    }
    if (!body.isAlive) {
      this.connection.ask("respawn");
    }
    this.connection.ask({ land: this.feet().toArray() });
    this.fly(undefined);
  }

  /** Where the body stands, or would under the flying camera. */
  private feet(): Vector3 {
    const { flight } = this.controls;
    const eyeHeight = this.replica.myBody()?.eyeHeight ?? 0;
    return flight?.clone().setZ(flight.z - eyeHeight) ?? this.replica.origin(this.replica.me ?? 0);
  }

  /** The flying camera, or one of the map's that has taken the view, or the body's own eyes. */
  private eyes(): Matrix4 {
    const { flight, pitch, yaw } = this.controls;
    const { eyeHeight = 0, camera } = this.replica.myBody() ?? {};
    if (camera && !flight && this.replica.entities.has(camera)) {
      return this.replica.matrix(camera);
    }
    const own = this.replica.origin(this.replica.me ?? 0).add(new Vector3(0, 0, eyeHeight));
    return placed((flight ?? own).toArray(), [pitch, yaw, 0]);
  }

  private draw(): void {
    const { stage, replica, controls } = this;
    const seconds = Math.min((performance.now() - this.drawnAt) / 1000, 0.25);
    this.drawnAt = performance.now();
    controls.update(seconds);
    stage.lookFrom(this.eyes());
    const usesOwnEyes = !controls.flight && !replica.myBody()?.camera;
    this.actors.update(usesOwnEyes ? replica.me : undefined);
    this.picker.mark(this.inspector.picked?.id);
    this.effects.update(controls.flight !== undefined);
    this.scenery.lightmap?.update(stage.renderer, replica.clock.secondsSince(0));
    stage.draw();

    this.sounds.update(stage.camera, seconds);
    this.messages.update();
    this.log.update();
    placeLabels(stage.camera, replica, this.guides.isShown("roles") ? this.map.manifest.roles : []);
    showStatus(replica, controls, stage.camera.position);
  }
}
