// The page's estimate of the authority's tick. An idle map sends no packets, so the clock runs on between them.

/** In seconds. The server says something each second, so after this it is no longer ticking. */
const LONGEST_GUESS = 1.5;

export class Clock {
  rate = 1;
  isPaused = true;
  private heard = 0;
  private heardAt = 0;

  /** Sets the clock from a packet's tick. One that is a little late only nudges it back. */
  hear(tick: number): void {
    const late = this.now() - tick;
    const isSlightlyLate = !this.isPaused && late >= 0 && late <= 8;
    this.set(isSlightlyLate ? tick + late * 0.9 : tick, this.isPaused);
  }

  set(tick: number, isPaused: boolean): void {
    this.heard = tick;
    this.heardAt = performance.now();
    this.isPaused = isPaused;
  }

  now(): number {
    const seconds = this.isPaused ? 0 : (performance.now() - this.heardAt) / 1000;
    return this.heard + Math.min(seconds, LONGEST_GUESS) * this.rate;
  }

  /** The tick to draw: one behind, so that there are two poses to go between. */
  shown(): number {
    return this.now() - (this.isPaused ? 0 : 1);
  }

  secondsSince(tick: number): number {
    return (this.now() - tick) / this.rate;
  }
}
