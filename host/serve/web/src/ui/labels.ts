// Words that float in the map: players' names, the game's markers, and a designer's roles.

import { type PerspectiveCamera, Vector3 } from "three";
import type { Replica } from "../net/replica";
import type { Walls } from "../view/walls";
import { byId, coloured, make } from "./dom";
import { itemsOf } from "./hud";

const MOST = 40;

export interface Label {
  /** A name is hidden by walls, and the others are not. */
  kind: "name" | "marker" | "role";
  text: string;
  at: Vector3;
  colour?: number[];
}

/** The markers and name tags that the page has been sent. */
export function labelsOf(replica: Replica): Label[] {
  const labels: Label[] = [];
  for (const [text, colour, entity, place] of itemsOf(replica.hud.values(), "Marker")) {
    if (entity === replica.me) {
      continue;
    }
    const at = new Vector3(...place).add(entity === null ? new Vector3() : replica.origin(entity));
    labels.push({ kind: "marker", text, at, colour });
  }
  for (const [id, text] of replica.names) {
    const { body, isVisible } = replica.entities.get(id) ?? {};
    if (body && isVisible && id !== replica.me) {
      const height = Math.max(body.height, body.eyeHeight + 8) + 4;
      labels.push({ kind: "name", text, at: replica.origin(id).add(new Vector3(0, 0, height)) });
    }
  }
  return labels;
}

export function placeLabels(camera: PerspectiveCamera, walls: Walls, labels: Label[]): void {
  const seen = labels
    .map((label) => ({ label, point: label.at.clone().project(camera) }))
    .filter(({ point }) => point.toArray().every((part) => Math.abs(part) < 1))
    .sort((a, b) => a.point.z - b.point.z);

  // The nearer of two that would overlap is kept.
  const kept: typeof seen = [];
  for (const next of seen) {
    const { label, point } = next;
    const covers = (other: typeof next): boolean =>
      Math.abs(other.point.x - point.x) < 0.14 && Math.abs(other.point.y - point.y) < 0.06;
    const isHidden = (): boolean =>
      label.kind === "name" && walls.share(camera.position, label.at) < 1;
    if (kept.length < MOST && !kept.some(covers) && !isHidden()) {
      kept.push(next);
    }
  }
  const elements = kept.map(({ label, point }) => {
    const element = make("div", label.kind, label.text);
    Object.assign(element.style, { left: `${50 + 50 * point.x}%`, top: `${50 - 50 * point.y}%` });
    return coloured(element, label.colour);
  });
  byId("labels").replaceChildren(...elements);
}
