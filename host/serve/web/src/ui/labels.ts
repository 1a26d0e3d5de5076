// Names that float in the map: of the other players, and of roles while those are shown.

import { type PerspectiveCamera, Vector3 } from "three";
import type { Manifest } from "../map";
import type { Replica } from "../net/replica";
import { byId, make } from "./dom";

const MOST = 40;

export function placeLabels(
  camera: PerspectiveCamera,
  replica: Replica,
  roles: Manifest["roles"],
): void {
  const others = [...replica.entities.values()].filter(
    ({ id, body, isVisible }) => body && isVisible && id !== replica.me,
  );
  const labels = [
    ...others.map(({ id, body }) => ({
      text: replica.playerName(id),
      at: replica.origin(id).add(new Vector3(0, 0, 4 + (body?.height ?? 0))),
    })),
    ...roles.map(({ role, origin, bounds }) => ({
      text: role,
      at: bounds
        ? new Vector3(...bounds[0]).lerp(new Vector3(...bounds[1]), 0.5)
        : new Vector3(...origin).add(new Vector3(0, 0, 28)),
    })),
  ];
  const seen = labels
    .map(({ text, at }) => ({ text, at: at.project(camera) }))
    .filter(({ at }) => at.toArray().every((part) => Math.abs(part) < 1))
    .sort((a, b) => a.at.z - b.at.z);

  // The nearer of two that would overlap is kept.
  const kept: typeof seen = [];
  for (const label of seen) {
    const covers = ({ at }: typeof label): boolean =>
      Math.abs(at.x - label.at.x) < 0.14 && Math.abs(at.y - label.at.y) < 0.06;
    if (kept.length < MOST && !kept.some(covers)) {
      kept.push(label);
    }
  }
  const elements = kept.map(({ text, at }) => {
    const element = make("div", "", text);
    Object.assign(element.style, { left: `${50 + 50 * at.x}%`, top: `${50 - 50 * at.y}%` });
    return element;
  });
  byId("labels").replaceChildren(...elements);
}
