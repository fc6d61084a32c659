import type { Orbit } from './orbit.ts';

/** How far a pointer may move, in CSS pixels, before a click becomes a drag. */
const clickSlop = 4;
/** How much a notch of the wheel zooms, for each `deltaMode`: pixels, lines, pages. */
const wheelRates = [0.0012, 0.04, 0.4];

type Point = readonly [x: number, y: number];

const separation = (a: Point, b: Point): number => Math.max(Math.hypot(a[0] - b[0], a[1] - b[1]), 1);

/** Turns mouse, pen and touch input on the picture into moves of an orbit, and clicks. */
export function watchGestures(
  canvas: HTMLElement,
  orbit: () => Orbit | undefined,
  isFlying: () => boolean,
  click: (event: PointerEvent) => void,
): void {
  const pointers = new Map<number, Point>();
  let isClick = false;

  canvas.addEventListener('pointerdown', ({ pointerId, clientX, clientY, button }) => {
    canvas.setPointerCapture(pointerId);
    pointers.set(pointerId, [clientX, clientY]);
    isClick = pointers.size === 1 && button === 0;
  });

  canvas.addEventListener('pointermove', ({ pointerId, clientX, clientY, buttons, shiftKey }) => {
    const [from, to] = [pointers.get(pointerId), [clientX, clientY] as const];
    if (!from || (isClick && separation(from, to) <= clickSlop)) return;
    isClick = false;
    canvas.classList.add('dragged');
    pointers.set(pointerId, to);
    const [right, down] = [0, 1].map((axis) => (to[axis] - from[axis]) / canvas.clientHeight / pointers.size);
    const other = [...pointers.values()].find((point) => point !== to);
    if (other) orbit()?.zoom(separation(from, other) / separation(to, other));
    if (other || shiftKey || buttons !== 1) orbit()?.pan(right, down);
    else orbit()?.[isFlying() ? 'look' : 'rotate'](right, down);
  });

  canvas.addEventListener('pointerup', (event) => {
    if (isClick) click(event);
  });

  canvas.addEventListener('lostpointercapture', ({ pointerId }) => {
    pointers.delete(pointerId);
    isClick = false;
    canvas.classList.remove('dragged');
  });

  canvas.addEventListener(
    'wheel',
    (event) => {
      event.preventDefault();
      // A pinch on a touchpad comes as small turns of the wheel with Ctrl held.
      orbit()?.zoom(Math.exp(event.deltaY * wheelRates[event.deltaMode] * (event.ctrlKey ? 8 : 1)));
    },
    { passive: false },
  );

  canvas.addEventListener('contextmenu', (event) => event.preventDefault());
}
