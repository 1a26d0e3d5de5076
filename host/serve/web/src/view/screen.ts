// What a map does to the whole picture: its exposure, its bloom, and an overlay.

import { MathUtils } from "three";
import { type Effect, numberIn } from "../net/kinds";
import { byId } from "../ui/dom";

/** The bloom is drawn so many times smaller than the view, which also blurs it. */
const COARSENESS = 12;
/** The opacity of the bloom for a scale of 1. */
const BLOOM = 0.3;

export class Screen {
  private bloom = 0;

  /** Baked light is shown at an exposure of 1, unless the map's limits exclude that. */
  expose({ on, data }: Effect<"tonemap">): void {
    const [least, most] = [numberIn(data.least_exposure), numberIn(data.most_exposure) || 2];
    const exposure = on ? MathUtils.clamp(Math.max(Math.min(1, most), least), 0.25, 4) : 1;
    const { style } = byId("view");
    style.transition = `filter ${MathUtils.clamp(1 / (numberIn(data.rate) || 1), 0, 5)}s`;
    style.filter = exposure === 1 ? "" : `brightness(${exposure ** (1 / 2.2)})`;
    this.bloom = on ? MathUtils.clamp(BLOOM * numberIn(data.bloom), 0, 1) : 0;
    byId("bloom").hidden = this.bloom === 0;
    byId("bloom").style.opacity = String(this.bloom);
  }

  /** The picture is the author's art, so a tinted frame with its name stands in. */
  overlay(material: string | undefined): void {
    const name = material?.split(/[/\\]/).at(-1) ?? "";
    byId("overlay").hidden = material === undefined;
    byId("overlay").textContent = name.replace(/\.v[mt][tf]$/i, "").replaceAll("_", " ");
  }

  /** Call it right after the view has been drawn, while its picture can still be read. */
  glow(): void {
    if (this.bloom > 0) {
      const [view, bloom] = [byId<HTMLCanvasElement>("view"), byId<HTMLCanvasElement>("bloom")];
      bloom.width = Math.ceil(view.width / COARSENESS);
      bloom.height = Math.ceil(view.height / COARSENESS);
      bloom.getContext("2d")?.drawImage(view, 0, 0, bloom.width, bloom.height);
    }
  }
}
