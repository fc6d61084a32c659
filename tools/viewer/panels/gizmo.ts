import { type Camera, type Component, math, readSnapshot, type Snapshot, type Vec2, type Vec3 } from 'reprise';
import { type DragTool, Grip, type Handle, type Motion } from '../editing/dragging.ts';
import type { Editor } from '../editing/editor.ts';
import { forwardOf } from '../orbit.ts';
import { attempt, createSvg, element, setAttribute } from '../page.ts';
import type { Ray } from '../protocol.ts';
import { projector } from './outline.ts';

const { quat, vec3 } = math;

/** In CSS pixels. */
const handleLength = 84;
const ringSegments = 48;
const handles: readonly Handle[] = [0, 1, 2, 'middle'];

interface Drag {
  readonly editor: Editor;
  readonly grip: Grip;
  readonly handle: Handle;
  readonly from: Ray;
  readonly size: number;
  motion?: Motion;
}

const dot = ([x, y]: Vec2, radius: number): string =>
  `M${x - radius} ${y}a${radius} ${radius} 0 1 0 ${2 * radius} 0a${radius} ${radius} 0 1 0 ${-2 * radius} 0`;
const square = ([x, y]: Vec2, half: number): string => `M${x - half} ${y - half}h${2 * half}v${2 * half}h${-2 * half}z`;

/** The handles that move, turn and scale the chosen entities. */
export class Gizmo {
  readonly #groups = handles.map(() => createSvg('g'));
  #held: { editor?: Editor; key?: string; snapshot?: Snapshot; grip?: Grip } = {};
  /** The length of a handle, in metres. */
  #size = 1;
  #drag: Drag | undefined;

  constructor(rayAt: (event: MouseEvent) => Ray, snap: () => number) {
    for (const [index, group] of this.#groups.entries()) {
      // The first path is wide and clear, so that a handle is easy to hit.
      group.append(createSvg('path'), createSvg('path'));
      group.dataset.handle = `${handles[index]}`;
      group.addEventListener('pointerdown', (event) => {
        const { editor, grip } = this.#held;
        if (!editor || !grip || event.button !== 0) return;
        group.setPointerCapture(event.pointerId);
        editor.scene.playhead.stopAt(editor.scene.snapshot.tick);
        this.#drag = { editor, grip, handle: handles[index], from: rayAt(event), size: this.#size };
      });
      group.addEventListener('pointermove', (event) => {
        const drag = this.#drag;
        const motion = drag?.grip.dragged(drag.handle, drag.from, rayAt(event), drag.size, snap());
        if (!drag || !motion) return;
        drag.motion = motion;
        drag.editor.preview(drag.grip.now(motion));
      });
      group.addEventListener('pointerup', () => this.#release(true));
      group.addEventListener('lostpointercapture', () => this.#release(false));
    }
    element('gizmo').append(...this.#groups);
  }

  /** Gives up a drag, and says whether there was one. */
  cancel(): boolean {
    const wasDragging = this.#drag !== undefined;
    this.#release(false);
    return wasDragging;
  }

  /** Call on every animation frame. */
  refresh(editor: Editor, tool: DragTool | undefined, camera: Camera, width: number, height: number): void {
    const { snapshot } = editor.scene;
    const key = `${[tool, editor.version, editor.selected]}`;
    const held = this.#held;
    if (!this.#drag && (editor !== held.editor || key !== held.key || snapshot !== held.snapshot)) {
      const grip = tool && Grip.of(tool, editor.selected, readSnapshot<Component>(snapshot), editor.level);
      this.#held = { editor, key, snapshot, grip };
    }
    const { grip } = this.#held;
    const paths = grip && width * height > 0 ? this.#pathsOf(grip, camera, projector(camera, width, height)) : [];
    for (const [index, group] of this.#groups.entries())
      for (const path of group.children) setAttribute(path, 'd', paths[index] ?? '');
    setAttribute(element('gizmo'), 'class', tool ?? '');
  }

  #release(keeps: boolean): void {
    const { editor, grip, motion } = this.#drag ?? {};
    this.#drag = undefined;
    if (editor && grip && motion) attempt(() => (keeps ? editor.move(grip, motion) : editor.refresh()));
  }

  #pathsOf({ tool, origin: start, axes }: Grip, camera: Camera, project: (point: Vec3) => Vec2 | undefined): string[] {
    const origin = vec3.add(start, this.#drag?.motion?.shift ?? [0, 0, 0]);
    const across = quat.rotate(quat.between([0, 0, 1], forwardOf(camera)), [1, 0, 0]);
    const [middle, beside] = [origin, vec3.add(origin, across)].map(project);
    if (!middle || !beside) return [];
    const size = handleLength / Math.hypot(beside[0] - middle[0], beside[1] - middle[1]);
    this.#size = size;
    if (tool === 'turn')
      return axes.map((_, axis) => {
        const points = Array.from({ length: ringSegments + 1 }, (_, at) => {
          const turn = quat.fromAxisAngle(axes[axis], (2 * Math.PI * at) / ringSegments);
          return project(vec3.addScaled(origin, quat.rotate(turn, axes[(axis + 1) % 3]), size));
        });
        return points.every(Boolean) ? `M${points.join('L')}` : '';
      });
    const tip = tool === 'move' ? dot : square;
    const ends = axes.map((axis) => project(vec3.addScaled(origin, axis, size)));
    return [...ends.map((end) => (end ? `M${middle}L${end}${tip(end, 5)}` : '')), tip(middle, 7)];
  }
}
