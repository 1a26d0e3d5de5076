// The authority's tick, as near as the page can tell. An idle map sends nothing, so it counts on by itself.

export class Clock {
  rate = 1;
  isPaused = true;
  private heard = 0;
  private heardAt = 0;

  /** A packet that is a little late does not turn the clock back. */
  hear(tick: number): void {
    const late = this.now() - tick;
    this.set(this.isPaused || late < 0 || late > 8 ? tick : tick + late * 0.9, this.isPaused);
  }

  set(tick: number, isPaused: boolean): void {
    this.heard = tick;
    this.heardAt = performance.now();
    this.isPaused = isPaused;
  }

  now(): number {
    const seconds = this.isPaused ? 0 : (performance.now() - this.heardAt) / 1000;
    return this.heard + seconds * this.rate;
  }

  /** The tick to draw: one behind, so that there are two poses to go between. */
  shown(): number {
    return this.now() - (this.isPaused ? 0 : 1);
  }

  secondsSince(tick: number): number {
    return (this.now() - tick) / this.rate;
  }
}
