import { textureCanvas } from '../../canvas.ts';
import { height, width } from '../adapter-checks.ts';

/** A canvas whose picture is a texture, with as much of an element as engines ask for. */
export function canvasElement() {
  const { canvas, shown } = textureCanvas(width, height);
  const nothing = () => undefined;
  Object.assign(canvas, {
    id: crypto.randomUUID(),
    addEventListener: nothing,
    removeEventListener: nothing,
    setAttribute: nothing,
    getBoundingClientRect: () => ({ left: 0, top: 0, width, height }),
  });
  return { canvas, shown };
}
