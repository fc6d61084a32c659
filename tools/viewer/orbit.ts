import { type Camera, math, type Vec3 } from 'reprise';

const { clamp, quat, vec3 } = math;

/** The pitch stays within this many radians, since a camera that looks straight up or down has no defined heading. */
const maxPitch = 1.55;
/** Framing looks down by at least this many radians, so that the camera does not end up under the ground. */
const minFramingPitch = 0.35;
const minDistance = 0.01;
const maxDistance = 1e5;
const defaultFov = 50;

/** The unit direction that a camera looks in. */
export function forwardOf({ position, target, rotation }: Camera): Vec3 {
  if (target) return vec3.normalize(vec3.subtract(target as Vec3, position as Vec3));
  return quat.rotate((rotation ?? [0, 0, 0, 1]) as math.quat.Quat, [0, 0, -1]);
}

/** A camera that circles a point, with +Y up. Drags are given in picture heights. */
export class Orbit {
  readonly #lens: Pick<Camera, 'fov' | 'near' | 'far'>;
  #target: Vec3;
  #distance: number;
  #orthoHeight: number | undefined;
  #yaw: number;
  #pitch: number;

  /** Starts at `camera`. If that has no target, it circles the point `depth` metres ahead. */
  constructor(camera: Camera, depth: number) {
    const { position, target, fov, near, far, orthoHeight } = camera;
    const forward = forwardOf(camera);
    this.#lens = { fov, near, far };
    this.#orthoHeight = orthoHeight ?? undefined;
    this.#distance = Math.max(target ? vec3.distance(target as Vec3, position as Vec3) : depth, minDistance);
    this.#target = vec3.addScaled(position as Vec3, forward, this.#distance);
    this.#yaw = Math.atan2(-forward[0], -forward[2]);
    this.#pitch = clamp(Math.asin(clamp(-forward[1], -1, 1)), -maxPitch, maxPitch);
  }

  get camera(): Camera {
    const position = vec3.addScaled(this.#target, this.#backward, this.#distance);
    return { ...this.#lens, orthoHeight: this.#orthoHeight, position, target: this.#target };
  }

  /** A drag over the picture's height is half a turn. */
  rotate(right: number, down: number): void {
    this.#yaw -= right * Math.PI;
    this.#pitch = clamp(this.#pitch + down * Math.PI, -maxPitch, maxPitch);
  }

  /** Turns where it stands, towards the right and downwards. */
  look(right: number, down: number): void {
    const position = this.camera.position as Vec3;
    this.rotate(right, down);
    this.#target = vec3.addScaled(position, this.#backward, -this.#distance);
  }

  /** Flies for some seconds in each direction. It covers the distance to its target in a second. */
  fly(right: number, up: number, forwards: number): void {
    const level: Vec3 = [right * Math.cos(this.#yaw), up, -right * Math.sin(this.#yaw)];
    this.#target = vec3.addScaled(this.#target, vec3.addScaled(level, this.#backward, -forwards), this.#distance);
  }

  /** Moves the view so that whatever is at the target's distance stays under the pointer. */
  pan(right: number, down: number): void {
    const height = this.#orthoHeight ?? this.#distance * this.#spread;
    const across: Vec3 = [Math.cos(this.#yaw), 0, -Math.sin(this.#yaw)];
    const up = vec3.cross(this.#backward, across);
    this.#target = vec3.addScaled(vec3.addScaled(this.#target, across, -right * height), up, down * height);
  }

  /** Multiplies how much is in view. */
  zoom(factor: number): void {
    if (this.#orthoHeight) this.#orthoHeight = clamp(this.#orthoHeight * factor, minDistance, maxDistance);
    else this.#distance = clamp(this.#distance * factor, minDistance, maxDistance);
  }

  /** Circles another point, with `height` metres in view there. */
  frame(target: Vec3, height: number): void {
    this.#target = target;
    this.#pitch = Math.max(this.#pitch, minFramingPitch);
    this.zoom(height / (this.#orthoHeight ?? this.#distance * this.#spread));
  }

  /** The height in view at a distance of 1. */
  get #spread(): number {
    return 2 * Math.tan(((this.#lens.fov ?? defaultFov) * Math.PI) / 360);
  }

  get #backward(): Vec3 {
    const level = Math.cos(this.#pitch);
    return [Math.sin(this.#yaw) * level, Math.sin(this.#pitch), Math.cos(this.#yaw) * level];
  }
}
