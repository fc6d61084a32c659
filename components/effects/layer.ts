// Every field of a layer. The parser, the JSON Schema, the manual's tables and an editor's forms all come from these.
import { type Field, type Fields, field } from '../../engine/fields/field.ts';
import { decalKinds } from '../decal.ts';
import { blends, facings, type Layer, layerEvents, layerKinds, looks, shapeKinds } from './layer-types.ts';
import { effectLimits } from './limits.ts';
import { type EffectFieldSpec, forKinds, value } from './values.ts';

export const builtInMeshes = ['box', 'sphere', 'cylinder', 'cone', 'shard'] as const;

/** The kinds that are laid over the picture. The others are few, and the CPU works them out. */
export const drawnKinds: readonly string[] = ['sprite', 'ring', 'ribbon', 'mesh'];

/** The hue of flame that is a little cooler than yellow. With it, `heat` gives the colours of a wood or fuel fire. */
export const naturalFlame = [1, 0.3, 0.027] as const;

const seconds = { min: 0, max: 1e9, unit: 's' };
const metres = { min: 0, max: 1e6, unit: 'm' };
const share = { min: 0, max: 1 };
const count = { min: 0, max: effectLimits.particles };
const degrees = { min: -1e6, max: 1e6, unit: '°' };

const identity = {
  name: field.string({
    description: "Unique in the effect. It salts the layer's randomness, so another name looks different",
  }),
  description: field.optional(field.string({ description: 'A note for whoever edits it' })),
  kind: field.choice(layerKinds, { default: 'sprite' }),
  visible: field.boolean({ default: true, description: 'False hides this layer, and not its children' }),
  detail: field.boolean({ default: false, description: "It is left out when the renderer's `sparks` is off" }),
  scale: value.number({ default: 1, min: 0, description: "Multiplies its lengths, and its children's" }),
  timeScale: value.number({
    default: 1,
    min: 1e-6,
    description: "Multiplies its times, and its children's: 2 is half as fast. Gravity and wind stay the world's",
  }),
};

const burst = value.varyingNumber('birth', { default: 0, ...count, description: 'Particles at `start`' });

const emission = {
  at: field.optional(
    field.choice(layerEvents, {
      description:
        "What it follows: the effect's `start` (the default) or `end`; for a child, its parent's `birth`, `life`, `impact` or `death`",
    }),
  ),
  start: value.number({ default: 0, ...seconds, description: 'The wait after that' }),
  duration: field.optional(
    value.number({
      ...seconds,
      description: "How long it emits. By default as long as the effect, or its parent's life",
    }),
  ),
  loop: field.boolean({ default: false, description: 'It starts again after each `duration`, until the effect ends' }),
  burst,
  bursts: field.list(
    field.object({ time: value.number(seconds), count: { ...burst, default: undefined, description: undefined } }),
    {
      default: [],
      maxLength: 32,
      description: 'More bursts, each at a `time` after `start`',
    },
  ),
  rate: value.varyingNumber('emission', { default: 0, min: 0, unit: '1/s', description: 'Particles a second' }),
  rateByDistance: value.number({
    default: 0,
    min: 0,
    unit: '1/m',
    description: 'Particles for each metre that the effect moves',
  }),
  jitter: field.number({ default: 0, ...share, description: 'How unevenly the births of a rate are spaced' }),
  chance: value.varyingNumber('birth', { default: 1, ...share, description: 'The share of births that happen' }),
  lifetime: value.varyingNumber('birth', { default: 1, ...seconds }),
  hold: field.optional(
    field.number({
      ...share,
      description: 'Its burst waits at this share of its life until the effect ends, and follows it',
    }),
  ),
  fadeOut: field.optional(
    value.number({ ...seconds, description: 'When the effect ends, its particles fade over this time' }),
  ),
};

const shapeFields = {
  kind: field.choice(shapeKinds, { default: 'point' }),
  ...forKinds(['sphere', 'cone', 'disc', 'torus'], { radius: value.number({ default: 0, ...metres }) }),
  ...forKinds(['sphere', 'cone', 'disc', 'torus'], {
    thickness: field.number({
      default: 1,
      ...share,
      description: 'The share of the radius, or of the tube, that is filled. 0 is the rim',
    }),
  }),
  ...forKinds(['torus'], { tubeRadius: value.number({ default: 0, ...metres }) }),
  ...forKinds(['point', 'sphere', 'cone'], {
    angle: field.optional(
      value.number({
        min: -90,
        max: 180,
        unit: '°',
        description: 'The widest direction, from +Y. By default 180, and 30 for a cone',
      }),
    ),
  }),
  ...forKinds(['point', 'sphere'], {
    innerAngle: value.number({ default: 0, min: 0, max: 180, unit: '°', description: 'The narrowest direction' }),
  }),
  ...forKinds(['point', 'sphere', 'cone', 'disc', 'torus', 'line'], {
    arc: value.number({
      default: 360,
      min: 0,
      max: 360,
      unit: '°',
      description: 'How far it goes round Y, from +X towards −Z',
    }),
    even: field.boolean({ default: false, description: 'Particles are spaced evenly, in order, and not at random' }),
  }),
  ...forKinds(['point', 'sphere', 'cone', 'disc'], {
    power: field.number({ default: 1, min: 0.01, max: 100, description: 'Above 1, more particles are near the axis' }),
  }),
  ...forKinds(['line'], { length: value.number({ default: 1, ...metres, description: 'From the origin along +Y' }) }),
  ...forKinds(['box'], { size: value.vector({ default: [1, 1, 1], ...metres }) }),
  ...forKinds(['mesh'], {
    src: field.optional(field.string({ description: 'A glTF model, on whose surface they start' })),
  }),
};

const birth = {
  shape: field.object(shapeFields, { default: {}, description: 'Where particles start, and the direction of each' }),
  orientation: field.either([field.vec3({ nonZero: 'any' }), field.quaternion()], {
    default: [0, 0, 0, 1],
    accepts: 'a direction [x, y, z], or a quaternion [x, y, z, w]',
    description: 'Turns the layer: the direction of its +Y, or a quaternion. Its shape and its vectors turn with it',
  }),
  alignToParent: field.boolean({ default: false, description: "A child's +Y is along its parent's velocity" }),
  follow: field.boolean({ default: false, description: 'Its particles move with the effect, or with their parent' }),
  inherit: field.object(
    {
      velocity: value.number({
        default: 0,
        min: -100,
        max: 100,
        description: "The share of the effect's velocity, or the parent's",
      }),
      size: field.boolean({ default: false, description: "Its size is multiplied by its parent's" }),
      color: field.boolean({ default: false, description: "Its colour and opacity are multiplied by its parent's" }),
    },
    { default: {}, description: 'What a particle takes over at its birth' },
  ),
  position: value.varyingVector('life', { default: [0, 0, 0], unit: 'm', description: 'Added to where it is' }),
  distance: value.varyingNumber('life', {
    default: 0,
    unit: 'm',
    description: "The same, along the shape's direction",
  }),
  velocity: value.varyingVector('life', {
    default: [0, 0, 0],
    unit: 'm/s',
    description: 'Forces act on top of its curve',
  }),
  speed: value.varyingNumber('life', { default: 0, unit: 'm/s', description: "The same, along the shape's direction" }),
};

const motion = {
  gravity: value.varyingNumber('life', { default: 0, description: "Multiplies the world's. Below 0, it rises" }),
  drag: value.varyingNumber('life', { default: 0, min: 0, unit: '1/s', description: "Towards the wind's velocity" }),
  wind: value.number({ default: 1, description: "Multiplies the world's wind" }),
  acceleration: value.varyingVector('life', { default: [0, 0, 0], unit: 'm/s²' }),
  orbit: field.optional(
    field.object(
      {
        speed: value.varyingNumber('life', { ...degrees, unit: '°/s' }),
        axis: field.vec3({ default: [0, 1, 0], nonZero: 'any' }),
      },
      { description: "Turns its whole path about an axis through the layer's origin" },
    ),
  ),
  noise: field.optional(
    field.object(
      {
        amount: value.varyingNumber('life', { ...metres }),
        frequency: value.number({ default: 1, min: 0, max: 1e4, unit: '1/s' }),
      },
      { description: 'Each particle wanders off its path by itself' },
    ),
  ),
  curl: field.optional(
    field.object(
      {
        strength: value.varyingNumber('life', { unit: 'm/s²' }),
        size: value.number({ default: 1, min: 1e-4, max: 1e6, unit: 'm', description: 'Across its largest eddies' }),
        frequency: value.number({ default: 0.2, min: 0, max: 100, unit: '1/s', description: 'How fast they change' }),
      },
      { description: 'Eddies that push neighbours alike, and never heap them up' },
    ),
  ),
  attractor: field.optional(
    field.object(
      {
        strength: value.varyingNumber('life', { unit: 'm/s²', description: 'At `radius`. Below 0, it repels' }),
        position: value.vector({ default: [0, 0, 0], unit: 'm' }),
        radius: value.number({
          default: 1,
          min: 1e-4,
          max: 1e6,
          unit: 'm',
          description: 'Within this, the pull falls to 0 at the centre',
        }),
        falloff: field.number({
          default: 0,
          min: -1,
          max: 4,
          description: 'Beyond it: 0 is even, 2 an inverse square, −1 a spring',
        }),
      },
      { description: 'Pulls towards a point' },
    ),
  ),
  speedLimit: field.optional(
    field.object(
      {
        speed: value.varyingNumber('life', { min: 0, unit: 'm/s' }),
        damping: value.number({
          default: 20,
          min: 0,
          max: 1e4,
          unit: '1/s',
          description: 'How fast the excess decays',
        }),
      },
      { description: 'Slows what is faster' },
    ),
  ),
  steps: field.integer({
    default: 12,
    min: 1,
    max: 32,
    description: 'Over a whole life, for `curl`, `attractor`, `speedLimit` and a curve of `drag`',
  }),
  collision: field.optional(
    field.object(
      {
        bounces: field.integer({ default: 0, min: 0, max: 8, description: 'After these, it lies where it lands' }),
        restitution: value.varyingNumber('birth', {
          default: 0.4,
          ...share,
          description: 'The share of its speed into the ground that it keeps',
        }),
        friction: value.varyingNumber('birth', {
          default: 0.3,
          ...share,
          description: 'The share of its speed along it that it loses',
        }),
        radius: field.number({
          default: 0,
          min: 0,
          max: 10,
          description: 'How far off the ground it stays, as a share of its greatest radius',
        }),
        linger: field.optional(
          value.number({ ...seconds, description: 'Once it lies still, it fades and dies over this time' }),
        ),
      },
      { description: 'It bounces off and lands on planes, terrain and solids, and is lost in water' },
    ),
  ),
  solids: field.choice(['stop', 'shelter', 'pass'], {
    default: 'stop',
    description: 'With no `collision`, `stop` slides along them. `shelter` also starts none under a roof, as for rain',
  }),
};

const form = {
  size: value.varyingNumber('life', { default: 1, ...metres, description: "Its diameter, or a ribbon's width" }),
  ...forKinds(['sprite', 'ring', 'mesh'], {
    facing: field.optional(
      field.choice(facings, {
        description:
          "`camera`, for a sprite by default; drawn out along its `velocity`; `upright` along the layer's Y; or else `fixed`, across Y",
      }),
    ),
  }),
  ...forKinds(['sprite'], {
    stretch: value.varyingNumber('life', {
      default: 0,
      ...seconds,
      description: 'Its tail is where it was this long ago',
    }),
    length: value.varyingNumber('life', { default: 0, ...metres, description: 'Added to that, along its axis' }),
    pivot: field.number({
      default: 0.5,
      min: -10,
      max: 10,
      description: 'Where the particle is along `length`: 0 at the tail',
    }),
    lean: value.number({
      default: 0,
      min: 0,
      unit: 's/m',
      description: 'How far the passing air tilts its axis, as it does a flame',
    }),
  }),
  ...forKinds(['sprite', 'ring', 'mesh', 'decal'], {
    proportions: value.varyingVector('life', {
      default: [1, 1, 1],
      min: 0,
      description:
        'Multiplies its size along its own X, Y and Z. What is flat has its width along X and its height along Z',
    }),
    rotation: value.varyingNumber('birth', { default: 0, ...degrees, description: 'Anticlockwise' }),
    spin: value.varyingNumber('life', {
      default: 0,
      ...degrees,
      unit: '°/s',
      description: 'It stops when the particle lands',
    }),
  }),
  ...forKinds(['sprite', 'ring', 'mesh'], {
    tumble: field.boolean({
      default: false,
      description: 'What is `fixed` starts at any angle, and spins about any axis',
    }),
  }),
  ...forKinds(['ring'], {
    thickness: value.varyingNumber('life', {
      default: 0.2,
      ...share,
      description: 'The share of its radius that its band covers',
    }),
  }),
  ...forKinds(['mesh'], {
    mesh: field.string({
      default: 'box',
      description: `A glTF model, or ${builtInMeshes.join(', ')}. Its longest side is \`size\``,
    }),
  }),
};

const textureFields = {
  src: field.string({ description: 'A PNG, JPEG, WebP or KTX2. It multiplies `color` and `opacity`' }),
  columns: field.integer({
    default: 1,
    min: 1,
    max: 64,
    description: 'Of a flipbook, whose frames run in rows from the top left',
  }),
  rows: field.integer({ default: 1, min: 1, max: 64 }),
  frame: field.optional(
    value.varyingNumber('life', {
      min: 0,
      max: 1e6,
      description: 'From 0, and round again after the last. By default all, once over a life',
    }),
  ),
  blendFrames: field.boolean({ default: true, description: 'Each frame fades into the next' }),
  motion: field.optional(
    field.string({
      description: 'An image of how far each texel moves to the next frame: right in red, down in green',
    }),
  ),
  motionScale: field.number({
    default: 0.1,
    min: -1,
    max: 1,
    description: "The share of a frame's side that full red or green stands for",
  }),
  sixWay: field.optional(
    field.string({
      description:
        'An image of the light from left, below and in front, with a mask of emission in alpha. `src` then has that from right, above and behind',
    }),
  ),
  repeat: field.vec2({
    default: [1, 1],
    min: -1000,
    max: 1000,
    description: 'Across and down; U runs round a ring and along a ribbon',
  }),
  scroll: field.vec2({ default: [0, 0], min: -1000, max: 1000, unit: '1/s' }),
};

const look = {
  color: field.optional(
    value.varyingColor('life', {
      description:
        'Its radiance, or its albedo if it is lit. By default white, and black for what is unlit and has `heat`',
    }),
  ),
  opacity: value.varyingNumber('life', {
    default: 1,
    min: 0,
    max: 1000,
    description: 'For what is additive, and for a light, its strength',
  }),
  ...forKinds([...drawnKinds, 'light'], {
    emission: value.varyingColor('life', { default: [0, 0, 0], description: 'Radiance that is added' }),
    flicker: field.optional(
      field.object(
        {
          amount: value.varyingNumber('life', { min: 0, max: 100 }),
          frequency: value.number({ default: 10, min: 0, max: 1e4, unit: '1/s' }),
        },
        { description: 'Its opacity wavers by about this share' },
      ),
    ),
  }),
  ...forKinds([...drawnKinds, 'light', 'volume'], {
    flameColor: value.color({
      default: naturalFlame,
      description: 'The hue of `heat`, which is paler where it is hotter',
    }),
    heat: value.varyingNumber('life', {
      default: 0,
      min: 0,
      max: 10,
      description: 'Adds the light of flame: dull red at 0.3, orange at 0.6, yellow at 0.9 and white past 1.5',
    }),
  }),
  ...forKinds(drawnKinds, {
    blend: field.optional(field.choice(blends, { description: 'By default `additive`, and `lit` for a mesh' })),
    look: field.optional(
      field.choice(looks, {
        description: 'Its pattern, if it has no texture. By default `glow` if additive, `solid` for a mesh, or `soft`',
      }),
    ),
    erosion: value.varyingNumber('life', {
      default: 0,
      min: 0,
      max: 2,
      description: 'Eats it away, thinnest parts first',
    }),
    noiseScale: field.number({ default: 1, min: 0.01, max: 100, description: 'Above 1, its pattern is finer' }),
    churn: value.number({ default: 0, min: -100, max: 100, unit: '1/s', description: 'How fast its pattern changes' }),
    softness: field.optional(
      field.number({
        min: 0,
        max: 100,
        description: 'The share of its radius over which it fades into a surface. By default 0.8, or 0 if `fixed`',
      }),
    ),
    distortion: value.varyingNumber('life', {
      default: 0,
      min: -1000,
      max: 1000,
      unit: 'm',
      description: 'How far it shifts what is seen through it',
    }),
    castsShadow: field.boolean({
      default: false,
      description: 'It shades the scene and other particles, as a ball of smoke',
    }),
    mirrored: field.boolean({ default: true, description: 'Water reflects it' }),
    sortOffset: value.number({ default: 0, unit: 'm', description: 'It is ordered as if it were this much nearer' }),
  }),
  ...forKinds(['mesh'], {
    rim: field.number({ default: 0, ...share, description: 'At 1 it shows only where it is seen edge on' }),
  }),
  ...forKinds([...drawnKinds, 'decal'], { texture: field.optional(field.object(textureFields)) }),
  ...forKinds(['decal'], {
    mark: field.choice(decalKinds, { default: 'scorch', description: 'Its outline, if it has no texture' }),
  }),
  ...forKinds(['light'], {
    range: field.optional(value.number({ ...metres, description: 'By default 12 times its size' })),
  }),
  ...forKinds(['volume'], {
    form: field.choice(['air', 'ground', 'water', 'flames'], {
      default: 'air',
      description: 'A ball, one on a column with a skirt, a spout, or the flames of a fire',
    }),
    burnTime: value.number({
      default: 1,
      min: 1e-6,
      max: 1e6,
      unit: 's',
      description: 'About how long it takes to swell, and its fire lasts',
    }),
    dustColor: value.color({ default: [0.26, 0.22, 0.17], description: 'The albedo of its column and skirt' }),
    gradient: field.optional(
      value.varyingColor('life', { description: 'The radiance of its fire, from the hottest to the coolest' }),
    ),
  }),
};

const code = forKinds(drawnKinds, {
  wgsl: field.optional(
    field.string({ description: 'WGSL with `fn particle`, `fn shade` or both; or the path of a .wgsl file' }),
  ),
  inputs: field.list(value.number({}), { default: [], maxLength: 4, description: 'Numbers that it is given' }),
  reach: value.number({
    default: 0,
    ...metres,
    description: 'How far it may move a particle, so that none is culled in view',
  }),
});

/** The fields of a layer, in the groups that the manual and an editor show them in. */
export const layerFieldGroups: Readonly<Record<string, Readonly<Record<string, EffectFieldSpec>>>> = {
  identity,
  emission,
  birth,
  motion,
  form,
  look,
  code,
};

export const layerFields = { ...identity, ...emission, ...birth, ...motion, ...form, ...look, ...code } satisfies {
  [Name in keyof Layer]: Field<Layer[Name] | undefined, unknown, unknown>;
} as Fields;
