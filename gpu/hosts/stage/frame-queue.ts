import { FramePacer } from './pacing.ts';

/** One view of a frame. */
export interface QueuedView {
  /** Whether every feature that it needs is loaded. */
  isPrepared(): boolean;
  draw(): void;
}

/** The frame whose views are being given. */
interface OpenFrame {
  readonly views: QueuedView[];
  isHeld: boolean;
  wasDrawn: boolean;
}

/** Resizing clears a canvas, so the frame after it may go this much past the usual limit, rather than leave it blank. */
const extraAfterResize = 2;

/**
 * Decides when frames are drawn. The views that are given in one synchronous run are one frame. A frame that the GPU
 * has no room for, or that needs a feature that is still loading, is held, and is drawn later unless a newer one
 * takes its place.
 */
export class FrameQueue {
  /** Set this when the canvas has been cleared. */
  isBlank = false;
  readonly #pacer: FramePacer;
  #open: OpenFrame | undefined;
  #held: readonly QueuedView[] = [];

  constructor(
    queue: GPUQueue,
    /** It is given the failure of a held frame, which has no caller to throw to. */
    private readonly onFailure: (error: unknown) => void,
  ) {
    this.#pacer = new FramePacer(queue, () => this.release());
  }

  /** Whether a new frame would be held until the GPU has caught up. */
  get isFull(): boolean {
    return !this.#pacer.hasRoom(this.isBlank ? extraAfterResize : 0);
  }

  get isHolding(): boolean {
    return this.#held.length > 0;
  }

  add(view: QueuedView): void {
    const frame = this.#open ?? this.#startFrame();
    frame.isHeld ||= !view.isPrepared();
    if (frame.isHeld) this.#held = frame.views;
    else {
      frame.wasDrawn = true;
      this.isBlank = false;
      view.draw();
    }
    frame.views.push(view);
  }

  /** Draws the frame that is held, if it can now be drawn. With `force`, the GPU need not have room. */
  release(force = false): void {
    const views = this.#held;
    try {
      if (views.length === 0 || (this.isFull && !force) || !views.every((view) => view.isPrepared())) return;
      this.#held = [];
      this.isBlank = false;
      for (const view of views) view.draw();
      this.#pacer.submitted();
    } catch (error) {
      this.#held = [];
      this.onFailure(error);
    }
  }

  /** Forgets the frame that is held. */
  clear(): void {
    this.#held = [];
    this.#open = undefined;
  }

  #startFrame(): OpenFrame {
    const frame = { views: [], isHeld: this.isFull, wasDrawn: false };
    this.#open = frame;
    this.#held = [];
    queueMicrotask(() => {
      if (this.#open === frame) this.#open = undefined;
      if (frame.wasDrawn) this.#pacer.submitted();
    });
    return frame;
  }
}
