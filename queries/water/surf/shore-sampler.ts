import type { Shore } from './shores.ts';

/** Reads a body's shores at one place in the world. The delays of several add up. */
export class ShoreSampler {
  x = 0;
  z = 0;
  /** In seconds, and how that rises along X and Z. */
  delay = 0;
  delayByX = 0;
  delayByZ = 0;
  /** 1 where the train can get to, and 0 behind a dune. */
  exposure = 1;

  constructor(private readonly shores: readonly Shore[]) {}

  sample(): void {
    this.delay = this.delayByX = this.delayByZ = 0;
    this.exposure = 1;
    for (let index = 0; index < this.shores.length; index++) this.#add(this.shores[index]);
  }

  #add({ origin, axes, columns, rows, margin, values }: Shore): void {
    const across = (this.x - origin[0]) * axes[0][0] + (this.z - origin[1]) * axes[0][1];
    const down = (this.x - origin[0]) * axes[1][0] + (this.z - origin[1]) * axes[1][1];
    const u = Math.min(Math.max(across, 0), columns - 1);
    const v = Math.min(Math.max(down, 0), rows - 1);
    const outside = Math.sqrt((across - u) * (across - u) + (down - v) * (down - v));
    if (outside >= margin) return;
    const column = Math.min(Math.floor(u), columns - 2);
    const row = Math.min(Math.floor(v), rows - 2);
    const near = 2 * (row * columns + column);
    const far = near + 2 * columns;
    const right = u - column;
    const low = v - row;
    const nearRise = values[near + 2] - values[near];
    const farRise = values[far + 2] - values[far];
    const fall = values[far] - values[near] + right * (farRise - nearRise);
    const delay = values[near] + right * nearRise + low * fall;
    const fade = 1 - outside / margin;
    const fading = outside > 0 ? delay / (margin * outside) : 0;
    const byColumn = across === u ? fade * (nearRise + low * (farRise - nearRise)) : fading * (u - across);
    const byRow = down === v ? fade * fall : fading * (v - down);
    this.delay += fade * delay;
    this.delayByX += byColumn * axes[0][0] + byRow * axes[1][0];
    this.delayByZ += byColumn * axes[0][1] + byRow * axes[1][1];
    this.exposure *=
      (1 - low) * (values[near + 1] + right * (values[near + 3] - values[near + 1])) +
      low * (values[far + 1] + right * (values[far + 3] - values[far + 1]));
  }
}
