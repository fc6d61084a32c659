import type { Component } from '../../engine/component.ts';
import type { Reader } from '../../engine/context.ts';
import type { Box } from '../../engine/fields/layout.ts';

interface Rows {
  readonly ids: Uint32Array;
  readonly numbers: Float64Array;
  readonly boxes: readonly (Box | undefined)[];
}

const noRows: Rows = { ids: new Uint32Array(0), numbers: new Float64Array(0), boxes: [] };

/** Tells which entities differ from one snapshot to the next, whatever world or moment each is from. */
export class Changes {
  readonly #last: Rows[];

  constructor(private readonly components: readonly (Component | string)[]) {
    this.#last = components.map(() => noRows);
  }

  /** The entities that have gained, lost or changed one of the components since the last call. */
  since(reader: Reader<Component>): Set<number> {
    const changed = new Set<number>();
    for (const [index, component] of this.components.entries()) {
      const { numbers, boxes, stride, boxStride, members } = reader.peek(component);
      const last = this.#last[index];
      if (numbers === last.numbers) continue;
      const { ids } = members();
      let before = 0;
      for (let row = 0; row < ids.length; row++) {
        while (last.ids[before] < ids[row]) changed.add(last.ids[before++]);
        let same = last.ids[before] === ids[row];
        if (same) {
          for (let cell = 0; same && cell < stride; cell++)
            same = numbers[row * stride + cell] === last.numbers[before * stride + cell];
          for (let cell = 0; same && cell < boxStride; cell++)
            same = boxes[row * boxStride + cell]?.hash === last.boxes[before * boxStride + cell]?.hash;
          before++;
        }
        if (!same) changed.add(ids[row]);
      }
      while (before < last.ids.length) changed.add(last.ids[before++]);
      this.#last[index] = { ids, numbers, boxes };
    }
    return changed;
  }
}
