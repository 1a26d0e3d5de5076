// Fog, as the surface shader takes it.

import { Color, type IUniform, SRGBColorSpace, Vector3 } from "three";
import type { EffectValues } from "../generated/kinds";
import type { Fog } from "../map";
import { numberIn, numbersIn } from "../net/kinds";

export class Haze {
  readonly uniforms: { hazeColour: IUniform<Color>; haze: IUniform<Vector3> } = {
    hazeColour: { value: new Color() },
    haze: { value: new Vector3(0, 1, 0) },
  };

  /** The skybox is drawn `scale` times smaller than it appears. */
  constructor(
    readonly fog: Fog | null,
    scale = 1,
  ) {
    if (fog) {
      this.uniforms.hazeColour.value.setRGB(...fog.colour);
      this.reach(fog.on, fog.start / scale, fog.end / scale, fog.max_density);
    }
  }

  /** From the effect of the map's fog controller. */
  change(on: boolean, data: EffectValues["fog"]): void {
    const [red = 255, green = 255, blue = 255] = numbersIn(data.fogcolor);
    this.uniforms.hazeColour.value.setRGB(red / 255, green / 255, blue / 255, SRGBColorSpace);
    this.reach(on, numberIn(data.fogstart), numberIn(data.fogend), numberIn(data.fogmaxdensity, 1));
  }

  private reach(on: boolean, start: number, end: number, most: number): void {
    const density = on && end > start ? Math.max(0, Math.min(most, 1)) : 0;
    this.uniforms.haze.value.set(start, Math.max(end, start + 1), density);
  }
}
