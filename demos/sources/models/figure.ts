// A wooden mannequin with a skeleton and four clips. It faces +Z, and its left hand is at +X.
import { Document, type Node, WebIO } from '@gltf-transform/core';
import { math, type Vec3 } from 'reprise';

const { cos, quat, sin, smoothstep, vec3 } = math;

/** Each joint's parent, and where it is while the figure stands. */
type Skeleton = Record<string, readonly [parent: string, position: Vec3]>;

const sideJoints = (side: string, x: number): Skeleton => ({
  [`${side} arm`]: ['chest', [0.22 * x, 1.43, 0]],
  [`${side} forearm`]: [`${side} arm`, [0.25 * x, 1.14, 0]],
  [`${side} hand`]: [`${side} forearm`, [0.26 * x, 0.88, 0]],
  [`${side} thigh`]: ['hips', [0.1 * x, 0.93, 0]],
  [`${side} shin`]: [`${side} thigh`, [0.1 * x, 0.51, 0]],
  [`${side} foot`]: [`${side} shin`, [0.1 * x, 0.08, 0]],
  [`${side} toes`]: [`${side} foot`, [0.1 * x, 0.04, 0.13]],
});

const skeleton: Skeleton = {
  hips: ['', [0, 0.98, 0]],
  spine: ['hips', [0, 1.13, 0]],
  chest: ['spine', [0, 1.3, 0]],
  neck: ['chest', [0, 1.5, 0]],
  head: ['neck', [0, 1.58, 0]],
  ...sideJoints('left', 1),
  ...sideJoints('right', -1),
};
const jointNames = Object.keys(skeleton);

/** A rounded tube from the top down. Each of its `joints` carries what is below that joint. */
interface Limb {
  readonly joints: readonly string[];
  /** Rings: the centre, and the radii along X and Z. */
  readonly rings: readonly (readonly [Vec3, number, number])[];
  readonly color: Vec3;
}

const [wood, jacket, trousers, boots]: Vec3[] = [
  [0.62, 0.4, 0.24],
  [0.5, 0.5, 0.48],
  [0.09, 0.11, 0.16],
  [0.04, 0.03, 0.025],
];

// biome-ignore format: a line for each limb's rings
const sideLimbs = (side: string, x: number): Limb[] => [
  {
    joints: [`${side} arm`, `${side} forearm`, `${side} hand`],
    rings: [[[0.2 * x, 1.49, 0], 0.06, 0.065], [[0.235 * x, 1.3, 0], 0.052, 0.056], [[0.25 * x, 1.14, 0], 0.044, 0.046], [[0.26 * x, 0.88, 0], 0.034, 0.038]],
    color: jacket,
  },
  { joints: [`${side} hand`], rings: [[[0.26 * x, 0.91, 0], 0.026, 0.04], [[0.26 * x, 0.75, 0], 0.022, 0.045]], color: wood },
  {
    joints: [`${side} thigh`, `${side} shin`],
    rings: [[[0.085 * x, 1.04, 0], 0.095, 0.105], [[0.1 * x, 0.72, 0], 0.08, 0.085], [[0.1 * x, 0.46, 0], 0.058, 0.064], [[0.1 * x, 0.06, 0], 0.046, 0.05]],
    color: trousers,
  },
  { joints: [`${side} foot`], rings: [[[0.1 * x, 0.13, 0.02], 0.055, 0.09], [[0.1 * x, -0.005, 0.06], 0.06, 0.16]], color: boots },
];

// biome-ignore format: a line for each limb's rings
const limbs: Limb[] = [
  {
    joints: ['chest', 'spine', 'hips'],
    rings: [[[0, 1.53, 0], 0.21, 0.1], [[0, 1.33, 0.01], 0.18, 0.125], [[0, 1.1, 0], 0.17, 0.12], [[0, 0.84, 0], 0.26, 0.17]],
    color: jacket,
  },
  { joints: ['neck'], rings: [[[0, 1.63, 0], 0.045, 0.05], [[0, 1.47, 0], 0.05, 0.055]], color: wood },
  { joints: ['head'], rings: [[[0, 1.8, 0], 0.1, 0.115], [[0, 1.55, 0.02], 0.08, 0.09]], color: wood },
  ...sideLimbs('left', 1),
  ...sideLimbs('right', -1),
];

const [sides, rows] = [14, 15];
/** Metres on each side of a joint over which it takes over from the one above. */
const bend = 0.06;

function pointOn({ rings }: Limb, down: number, turn: number): Vec3 {
  const along = (0.5 - 0.5 * cos(Math.PI * down)) * (rings.length - 1);
  const first = Math.min(Math.floor(along), rings.length - 2);
  const [[top, ...upper], [bottom, ...lower]] = rings.slice(first);
  const rounding = Math.sqrt(Math.max(sin(Math.PI * down), 0));
  const taper = rings.length > 2 ? Math.min(1.35 * rounding, 1) : rounding;
  const [x, z] = upper.map((radius, axis) => math.lerp(radius, lower[axis], along - first) * taper);
  return vec3.add(vec3.lerp(top, bottom, along - first), [x * cos(2 * Math.PI * turn), 0, z * sin(2 * Math.PI * turn)]);
}

/** The torso hangs from its lowest joint, and a limb from its highest. */
function weightsAt({ joints }: Limb, height: number): number[] {
  const boundaries = joints[0] === 'chest' ? joints.slice(0, -1) : joints.slice(1);
  const below = [1, ...boundaries.map((name) => smoothstep(bend, -bend, height - skeleton[name][1][1])), 0, 0, 0, 0];
  return [0, 1, 2, 3].map((slot) => below[slot] - below[slot + 1]);
}

function vertices(): Record<string, number[]> {
  const lists: Record<string, number[]> = {
    POSITION: [],
    NORMAL: [],
    COLOR_0: [],
    JOINTS_0: [],
    WEIGHTS_0: [],
    indices: [],
  };
  for (const limb of limbs) {
    for (let row = 0; row <= rows; row++) {
      for (let side = 0; side < sides; side++) {
        const [down, turn, here] = [math.clamp(row / rows, 1e-4, 1 - 1e-4), side / sides, lists.POSITION.length / 3];
        const point = pointOn(limb, down, turn);
        const [around, along] = [pointOn(limb, down, turn + 1e-3), pointOn(limb, down + 5e-5, turn)];
        lists.POSITION.push(...point);
        lists.NORMAL.push(...vec3.normalize(vec3.cross(vec3.subtract(around, point), vec3.subtract(along, point))));
        lists.COLOR_0.push(...limb.color);
        lists.JOINTS_0.push(...[0, 1, 2, 3].map((slot) => Math.max(jointNames.indexOf(limb.joints[slot]), 0)));
        lists.WEIGHTS_0.push(...weightsAt(limb, point[1]));
        const next = here - side + ((side + 1) % sides);
        if (row > 0) lists.indices.push(here - sides, next - sides, next, here - sides, next, here);
      }
    }
  }
  return lists;
}

/** Radians about X, Y and Z for some joints, and how far the hips are raised, at a phase in radians. */
type Motion = (phase: number) => { turns: Record<string, Vec3>; lift: number };

function gait(stride: number, lean: number): Motion {
  return (phase) => {
    const side = (name: string, own: number): Record<string, Vec3> => ({
      [`${name} thigh`]: [-stride * (sin(own) + 0.25), 0, 0],
      [`${name} shin`]: [stride * (0.3 + 1.7 * smoothstep(-0.3, 1, cos(own + 0.5))), 0, 0],
      [`${name} foot`]: [-0.3 * stride * sin(own + 0.6), 0, 0],
      [`${name} arm`]: [0.8 * stride * sin(own), 0, 0],
      [`${name} forearm`]: [-0.2 - 5 * lean + 0.3 * stride * sin(own), 0, 0],
    });
    const twist = 0.2 * stride * sin(phase);
    const trunk: Record<string, Vec3> = { hips: [lean, -twist, 0], chest: [0, 2 * twist, 0], head: [-lean, -twist, 0] };
    return {
      turns: { ...trunk, ...side('left', phase), ...side('right', phase + Math.PI) },
      lift: 0.06 * stride * (cos(2 * phase) - 0.8),
    };
  };
}

const standing: Motion = (phase) => ({
  turns: {
    spine: [0.015 * sin(2 * phase), 0, 0],
    head: [0, 0.4 * sin(phase), 0],
    'left forearm': [-0.15, 0, 0],
    'right forearm': [-0.15, 0, 0],
  },
  lift: 0,
});

const waving: Motion = (phase) => ({
  turns: { chest: [0, 0, 0.06], 'right arm': [-0.3, 0, -2], 'right forearm': [0, 0, -0.8 + 0.45 * sin(phase)] },
  lift: 0,
});

const clips: Record<string, readonly [seconds: number, Motion]> = {
  idle: [4, standing],
  walk: [1.1, gait(0.42, 0.03)],
  run: [0.7, gait(0.8, 0.22)],
  wave: [0.8, waving],
};
const keys = 24;

export function figureGlb(): Promise<Uint8Array> {
  const document = new Document();
  const buffer = document.createBuffer();
  const accessor = (
    type: 'SCALAR' | 'VEC3' | 'VEC4' | 'MAT4',
    array: Float32Array<ArrayBuffer> | Uint16Array<ArrayBuffer>,
  ) => document.createAccessor().setType(type).setArray(array).setBuffer(buffer);
  const [scene, skin] = [document.createScene(), document.createSkin()];
  const nodes: Record<string, Node> = {};
  for (const [name, [parent, position]] of Object.entries(skeleton)) {
    nodes[name] = document.createNode(name).setTranslation(vec3.subtract(position, skeleton[parent]?.[1] ?? [0, 0, 0]));
    (nodes[parent] ?? scene).addChild(nodes[name]);
    skin.addJoint(nodes[name]);
  }
  const binds = jointNames.flatMap((name) => [
    1,
    0,
    0,
    0,
    0,
    1,
    0,
    0,
    0,
    0,
    1,
    0,
    ...vec3.scale(skeleton[name][1], -1),
    1,
  ]);
  skin.setInverseBindMatrices(accessor('MAT4', Float32Array.from(binds)));

  const { indices, JOINTS_0, ...floats } = vertices();
  const primitive = document
    .createPrimitive()
    .setMaterial(document.createMaterial().setMetallicFactor(0).setRoughnessFactor(0.7))
    .setIndices(accessor('SCALAR', Uint16Array.from(indices)))
    .setAttribute('JOINTS_0', accessor('VEC4', Uint16Array.from(JOINTS_0)));
  for (const [name, values] of Object.entries(floats))
    primitive.setAttribute(name, accessor(name === 'WEIGHTS_0' ? 'VEC4' : 'VEC3', Float32Array.from(values)));
  scene.addChild(document.createNode('figure').setSkin(skin).setMesh(document.createMesh().addPrimitive(primitive)));

  for (const [name, [seconds, motion]] of Object.entries(clips)) {
    const clip = document.createAnimation(name);
    const poses = Array.from({ length: keys + 1 }, (_, key) => motion((2 * Math.PI * key) / keys));
    const times = accessor(
      'SCALAR',
      Float32Array.from(poses.keys(), (key) => (seconds * key) / keys),
    );
    const track = (joint: string, path: 'rotation' | 'translation', values: number[]): void => {
      const output = accessor(path === 'rotation' ? 'VEC4' : 'VEC3', Float32Array.from(values));
      const sampler = document.createAnimationSampler().setInput(times).setOutput(output);
      clip
        .addSampler(sampler)
        .addChannel(
          document.createAnimationChannel().setSampler(sampler).setTargetNode(nodes[joint]).setTargetPath(path),
        );
    };
    track(
      'hips',
      'translation',
      poses.flatMap(({ lift }) => vec3.add(skeleton.hips[1], [0, lift, 0])),
    );
    for (const joint of Object.keys(poses[0].turns))
      track(
        joint,
        'rotation',
        poses.flatMap(({ turns }) => quat.fromEuler(...turns[joint])),
      );
  }
  return new WebIO().writeBinary(document);
}
