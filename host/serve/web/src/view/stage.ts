// The renderer and its passes: the sky with the 3D skybox, the map, and the player's hands.
// All is in map units, with Z up.

import * as THREE from "three";
import type { Manifest, Sky } from "../map";
import { Haze } from "./haze";
import type { Images } from "./images";
import fragmentShader from "./sky.fragment.glsl";
import vertexShader from "./sky.vertex.glsl";

/** A camera looks along its -Z, and a body along its X. */
const CAMERA_AXES = new THREE.Matrix4().makeBasis(
  new THREE.Vector3(0, -1, 0),
  new THREE.Vector3(0, 0, 1),
  new THREE.Vector3(-1, 0, 0),
);

export interface Space {
  scene: THREE.Scene;
  haze: Haze;
}

export class Stage {
  readonly renderer: THREE.WebGLRenderer;
  readonly camera = new THREE.PerspectiveCamera(74, 1, 4, 100_000);
  readonly world: Space;
  readonly skybox: Space;
  readonly foreground = new THREE.Scene();
  /** Where the camera is, with X as the way that it looks. */
  readonly eyes = new THREE.Matrix4();

  constructor(
    canvas: HTMLCanvasElement,
    private readonly environment: Manifest["environment"],
    readonly images: Images,
  ) {
    const { fog, skybox, sky } = environment;
    this.renderer = new THREE.WebGLRenderer({ canvas, antialias: true });
    this.renderer.autoClear = false;
    this.world = { scene: new THREE.Scene(), haze: new Haze(fog) };
    this.skybox = { scene: new THREE.Scene(), haze: new Haze(skybox?.fog ?? null, skybox?.scale) };
    this.world.scene.add(openings(sky.openings));
    this.skybox.scene.add(dome(sky, images));
  }

  lookFrom(eyes: THREE.Matrix4): void {
    this.eyes.copy(eyes);
    this.camera.position.setFromMatrixPosition(eyes);
    this.camera.quaternion.setFromRotationMatrix(eyes.clone().multiply(CAMERA_AXES));
    this.camera.updateMatrixWorld();
  }

  /** With `isDark`, it draws nothing but black. */
  draw(isDark: boolean): void {
    const { renderer, camera } = this;
    const { clientWidth, clientHeight, width, height } = renderer.domElement;
    const density = Math.min(devicePixelRatio, 2);
    const size = new THREE.Vector2(clientWidth, clientHeight).multiplyScalar(density).floor();
    if (size.x !== width || size.y !== height) {
      renderer.setSize(size.x, size.y, false);
    }
    camera.aspect = clientWidth / clientHeight;
    camera.updateProjectionMatrix();

    const far = camera.clone();
    const { skybox } = this.environment;
    if (skybox) {
      far.position.divideScalar(skybox.scale).add(new THREE.Vector3(...skybox.origin));
    }
    renderer.clear();
    if (isDark) {
      return;
    }
    renderer.render(this.skybox.scene, far);
    renderer.clearDepth();
    renderer.render(this.world.scene, camera);
    renderer.clearDepth();
    renderer.render(this.foreground, camera);
  }
}

function dome({ horizon, zenith, sun, panorama }: Sky, images: Images): THREE.Mesh {
  const clear = new THREE.DataTexture(new Uint8Array(4), 1, 1);
  const image = (panorama && images.get(panorama.image)?.clone()) ?? clear;
  Object.assign(image, { flipY: false, wrapS: THREE.RepeatWrapping, needsUpdate: true });
  const material = new THREE.ShaderMaterial({
    vertexShader,
    fragmentShader,
    uniforms: {
      horizon: { value: horizon },
      zenith: { value: zenith },
      sun: { value: sun ?? [0, 0, 0] },
      panorama: { value: image },
      tint: { value: panorama?.tint ?? [1, 1, 1] },
    },
    side: THREE.BackSide,
    depthTest: false,
  });
  const mesh = new THREE.Mesh(new THREE.BoxGeometry(100, 100, 100), material);
  return Object.assign(mesh, { frustumCulled: false, renderOrder: -1 });
}

/** The map's sky faces. They write only depth, so the sky that is already drawn hides what lies behind them. */
function openings(polygons: Sky["openings"]): THREE.Mesh {
  const corners = polygons.flatMap((polygon) =>
    polygon.slice(2).flatMap((last, at) => [polygon[0], polygon[at + 1], last]),
  );
  const geometry = new THREE.BufferGeometry().setFromPoints(
    corners.map((corner) => new THREE.Vector3(...(corner ?? []))),
  );
  const mesh = new THREE.Mesh(geometry, new THREE.MeshBasicMaterial({ colorWrite: false }));
  return Object.assign(mesh, { renderOrder: -1 });
}
