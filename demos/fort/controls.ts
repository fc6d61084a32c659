import type { Order } from './components.ts';

/** The keys and buttons that are held, and where the pointer is. */
export class Controls {
  /** Shares of the picture's width and height. */
  pointer = [0.5, 0.35];
  readonly #held = new Set<string>();
  /** A click may be over before a tick has seen it. */
  readonly #tapped = new Set<string>();

  constructor(canvas: HTMLCanvasElement) {
    const press = (name: string): void => {
      this.#held.add(name);
      this.#tapped.add(name);
    };
    canvas.addEventListener('mousemove', ({ offsetX, offsetY }) => {
      this.pointer = [offsetX / canvas.clientWidth, offsetY / canvas.clientHeight];
    });
    canvas.addEventListener('mousedown', ({ button }) => press(`Button${button}`));
    canvas.addEventListener('contextmenu', (event) => event.preventDefault());
    addEventListener('mouseup', ({ button }) => this.#held.delete(`Button${button}`));
    addEventListener('keydown', ({ code, ctrlKey, metaKey }) => ctrlKey || metaKey || press(code));
    addEventListener('keyup', ({ code }) => this.#held.delete(code));
    addEventListener('blur', () => this.#held.clear());
  }

  /** Call once a tick. */
  read(): Omit<Order, 'aim'> {
    const isDown = (...names: string[]): boolean =>
      names.some((name) => this.#held.has(name) || this.#tapped.has(name));
    const order = {
      throttle: Number(isDown('KeyW', 'ArrowUp')) - Number(isDown('KeyS', 'ArrowDown')),
      steer: Number(isDown('KeyD', 'ArrowRight')) - Number(isDown('KeyA', 'ArrowLeft')),
      fire: isDown('Button0', 'Enter'),
      smoke: isDown('Button2', 'Space'),
    };
    this.#tapped.clear();
    return order;
  }
}
