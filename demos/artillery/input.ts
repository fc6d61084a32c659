import { math } from 'reprise';

const fireKeys = ['Space', 'Enter'];
/** Heights of the picture a second. */
const sightSpeed = 0.3;

/** What the player's hands are doing: a mouse, a finger or the keyboard. */
export class Hands {
  /** Shares of the picture's width and height. */
  sight = [0.5, 0.4];
  readonly #held = new Set<string>();
  #hasFired = false;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    rewindButton: HTMLElement,
  ) {
    const point = ({ offsetX, offsetY }: PointerEvent): void => {
      this.sight = [offsetX / canvas.clientWidth, offsetY / canvas.clientHeight];
    };
    canvas.addEventListener('pointermove', point);
    // On release, so that a finger can drag the sight first.
    canvas.addEventListener('pointerup', (event) => {
      point(event);
      this.#hasFired ||= event.button === 0;
    });
    rewindButton.addEventListener('pointerdown', (event) => {
      rewindButton.setPointerCapture(event.pointerId);
      this.#held.add('KeyR');
    });
    rewindButton.addEventListener('lostpointercapture', () => {
      this.#held.delete('KeyR');
      rewindButton.blur();
    });
    addEventListener('keydown', ({ code, repeat, ctrlKey, metaKey, target }) => {
      if (ctrlKey || metaKey) return;
      this.#held.add(code);
      this.#hasFired ||= fireKeys.includes(code) && !repeat && !(target instanceof HTMLButtonElement);
    });
    addEventListener('keyup', ({ code }) => this.#held.delete(code));
    addEventListener('blur', () => this.#held.clear());
  }

  /** Call once a frame, with the seconds since the last. */
  read(elapsed: number): { fire: boolean; rewind: boolean } {
    const axis = (less: string, more: string): number => Number(this.#held.has(more)) - Number(this.#held.has(less));
    const { clientWidth, clientHeight } = this.canvas;
    const moves = [
      (axis('ArrowLeft', 'ArrowRight') * clientHeight) / Math.max(clientWidth, 1),
      axis('ArrowUp', 'ArrowDown'),
    ];
    this.sight = this.sight.map((share, at) => math.clamp(share + moves[at] * sightSpeed * elapsed, 0, 1));
    const fire = this.#hasFired;
    this.#hasFired = false;
    return { fire, rewind: this.#held.has('KeyR') };
  }
}
