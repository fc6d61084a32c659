// How a system's particles are drawn.
import { additiveBlending, type Note, type QuarksFile, renderModes, type System } from './format.ts';
import { degrees } from './motion.ts';
import { colorOf, constant, isZero, meanAt, numberOf, type Spread, scaled, valueFrom } from './values.ts';

/** The behaviours that `lookOf` carries over. */
export const lookBehaviors = ['ColorOverLife', 'SizeOverLife', 'RotationOverLife', 'FrameOverLife'];

const meshes: Readonly<Record<string, string>> = {
  BoxGeometry: 'box',
  SphereGeometry: 'sphere',
  CylinderGeometry: 'cylinder',
  ConeGeometry: 'cone',
};
/** Metres by which a layer is ordered as nearer for each step of `renderOrder`. */
const orderStep = 0.05;

export interface LookInput {
  readonly file: QuarksFile;
  readonly system: System;
  readonly note: Note;
  /** Gives the value that a particle is born with. */
  atBirth(spread: Spread): Spread;
  /** The path that a texture is given; `undefined` if the file does not hold its image. */
  pathOf(texture: string): string | undefined;
}

const linearOf = (byte: number): number => (byte <= 10 ? byte / 255 / 12.92 : ((byte / 255 + 0.055) / 1.055) ** 2.4);

function textureOf({ system, note, pathOf }: LookInput, uuid: string | undefined): object | undefined {
  const src = uuid && pathOf(uuid);
  if (!src) return undefined;
  const { uTileCount: columns = 1, vTileCount: rows = 1, blendTiles = false, startTileIndex = 0 } = system;
  if (columns * rows === 1) return { src };
  const played = system.behaviors.find(
    ({ type, frame }) => type === 'FrameOverLife' && frame.type === 'PiecewiseBezier',
  );
  return {
    src,
    columns,
    rows,
    blendFrames: blendTiles,
    frame: valueFrom({ life: numberOf(played?.frame ?? startTileIndex, note), least: 0 }),
  };
}

function formOf({ file, system, note }: LookInput, size: number, hasTexture: boolean): object {
  const { renderMode = renderModes.billboard, rendererEmitterSettings: settings } = system;
  if (renderMode === renderModes.stretched) {
    if (hasTexture) note("a stretched texture has its top at the particle's head, and not its left");
    const { speedFactor = system.speedFactor ?? 0, lengthFactor = 0 } = settings ?? {};
    return { facing: 'velocity', stretch: speedFactor * size, length: Math.max(lengthFactor - 1, 0) * size, pivot: 1 };
  }
  if (renderMode === renderModes.horizontal) {
    note("a horizontal billboard lies across its emitter's axis");
    return { facing: 'fixed' };
  }
  if (renderMode === renderModes.vertical) note('a vertical billboard faces the camera');
  if (renderMode !== renderModes.mesh) return {};
  const { type = 'PlaneGeometry' } = file.geometries?.find(({ uuid }) => uuid === system.instancingGeometry) ?? {};
  const tumble = system.startRotation.type === 'RandomQuat' || undefined;
  if (type === 'PlaneGeometry') return { facing: 'fixed', tumble };
  note(`its mesh, a ${type}, is drawn as a ${meshes[type] ?? 'shard'} of one unit; name a glTF model in "mesh"`);
  return { kind: 'mesh', mesh: meshes[type] ?? 'shard', tumble };
}

export function lookOf(input: LookInput): Record<string, unknown> {
  const { file, system, note, atBirth } = input;
  const behavior = (type: string) => system.behaviors.find((one) => one.type === type);
  const sizeOf = (given: System['startSize']): Spread => {
    if (given.type !== 'Vector3Function') return numberOf(given, note);
    if (JSON.stringify(given.x) !== JSON.stringify(given.y)) note('its size along X is used for every axis');
    return numberOf(given.x, note);
  };
  const material = file.materials?.find(({ uuid }) => uuid === system.material);
  const { color: hex = 0xffffff, opacity = 1, map = system.texture, type = '' } = material ?? {};
  const blending = material ? material.blending : (system.blending ?? additiveBlending);
  const [start, life] = [system.startColor, behavior('ColorOverLife')?.color].map(
    (given) => given && colorOf(given, note),
  );
  const tints = [[16, 8, 0].map((shift) => linearOf((hex >> shift) & 255)), [opacity]];
  const [color, alpha] = tints.map((tint, at) =>
    valueFrom({
      start: scaled(atBirth((start as Spread[])[at]), ...tint),
      life: life?.[at],
      least: 0,
      more: { by: 'shared' },
    }),
  );
  const [startSize, growth] = [atBirth(sizeOf(system.startSize)), behavior('SizeOverLife')];
  const spin = behavior('RotationOverLife');
  const rotation =
    system.startRotation.type === 'RandomQuat' ? constant(0) : atBirth(numberOf(system.startRotation, note));
  const texture = textureOf(input, map);
  return {
    ...formOf(input, meanAt(startSize, 0.5)[0], texture !== undefined),
    size: valueFrom({ start: startSize, life: growth && sizeOf(growth.size), least: 0 }),
    rotation: isZero(rotation) ? undefined : valueFrom({ start: scaled(rotation, degrees) }),
    spin: spin && valueFrom({ life: scaled(numberOf(spin.angularVelocity, note), degrees) }),
    blend:
      blending === additiveBlending ? 'additive' : /Standard|Physical|Lambert|Phong/.test(type) ? 'lit' : 'blended',
    color,
    opacity: alpha,
    ...(texture ? { texture } : { look: 'solid' }),
    softness: system.softParticles ? undefined : 0,
    sortOffset: system.renderOrder ? orderStep * system.renderOrder : undefined,
  };
}
