import { defineComponent, type ViewOf } from '../../engine/component.ts';
import { RepriseError } from '../../engine/error.ts';
import { type Field, field, type Inputs } from '../../engine/fields/field.ts';
import { parseFields } from '../../engine/fields/parse.ts';
import { refuseExtraArguments } from '../../engine/misuse.ts';
import { type WaterPreset, waterPresets } from './presets.ts';
import { seaFields, seaWaves } from './sea.ts';
import { completeSpectrum, generateWaves, mostWaves, spectrumFields, type Wave, waveFields } from './spectrum.ts';

/** A field that is stored only if it is given, so that a change of preset can never overwrite it. */
function fromPreset<Value, Input>(
  name: keyof WaterPreset,
  spec: Field<Value, Input>,
): Field<Value | undefined, Input | null> {
  const plain = JSON.stringify(waterPresets.ocean[name]).replaceAll(',', ', ');
  return field.optional({ ...spec, description: `${spec.description}. From the preset, or else ${plain}` });
}

export const longestTimeOffset = 1e9;

const share = { min: 0, max: 1 };
const coefficient = { min: 0, max: 1e6, unit: '1/m' };
const pattern = { min: 0.05, max: 100, unit: 'm', description: 'Size of the pattern' };

const fields = {
  preset: field.optional(
    field.choice(['ocean', 'calmLake', 'pool', 'murkyPond'], {
      description: 'Fills the fields that are not given. With none, it is the ocean without its waves',
    }),
  ),
  shape: fromPreset('shape', field.choice(['ocean', 'rectangle'], { description: 'An ocean has no edge or bottom' })),
  halfExtents: fromPreset(
    'halfExtents',
    field.vec2({ min: 1e-6, max: 1e5, unit: 'm', description: 'Of a rectangle, along its own X and Z' }),
  ),
  depth: fromPreset('depth', field.number({ min: 1e-6, max: 1e4, unit: 'm', description: 'Of a rectangle' })),
  edgeFadeDistance: field.number({
    default: 0.5,
    min: 0,
    unit: 'm',
    description: "Waves die out over this distance inside a rectangle's edges",
  }),
  waves: field.optional(
    field.list(field.object(waveFields), { maxLength: mostWaves, description: 'Gerstner waves; `[]` is still' }),
  ),
  spectrum: field.optional(
    field.object(spectrumFields, { description: "Makes the waves. What it leaves out is the preset's or the ocean's" }),
  ),
  sea: field.optional(
    field.object(seaFields, { description: 'A sea that the wind has raised, in place of any other waves' }),
  ),
  surf: field.optional(
    field.boolean({
      description:
        'In shallows, waves turn, break and run up instead of dying down. By default only those of a `sea` do',
    }),
  ),
  density: field.number({ default: 1000, min: 0, max: 1e5, unit: 'kg/m³' }),
  timeScale: field.number({
    default: 1,
    min: 0,
    max: 100,
    description: "How fast its waves and its flow run against the world's time; 0 stops them",
  }),
  timeOffset: field.number({
    default: 0,
    min: -longestTimeOffset,
    max: longestTimeOffset,
    unit: 's',
    description: "Added to its waves' time. A change of `timeScale` moves it, so that they do not jump",
  }),
  absorption: fromPreset('absorption', field.vec3({ ...coefficient, description: 'Linear RGB' })),
  scattering: fromPreset('scattering', field.vec3({ ...coefficient, description: 'Linear RGB' })),
  scatteringAnisotropy: field.number({
    default: 0.3,
    min: -0.9,
    max: 0.9,
    description: 'Henyey–Greenstein g; above 0 scatters forward',
  }),
  indexOfRefraction: field.number({ default: 1.333, min: 1, max: 2 }),
  roughness: fromPreset('roughness', field.number({ min: 0.01, max: 1, description: 'Of its microfacets at rest' })),
  rippleStrength: fromPreset('rippleStrength', field.number({ min: 0, max: 4, description: '0 turns ripples off' })),
  rippleScale: fromPreset('rippleScale', field.number(pattern)),
  rippleDirection: waveFields.direction,
  foamColor: field.color({ default: [0.82, 0.86, 0.88], description: 'Albedo' }),
  shorelineFoamDepth: fromPreset(
    'shorelineFoamDepth',
    field.number({ min: 0, unit: 'm', description: 'Foam lies where the water is shallower' }),
  ),
  crestFoamStrength: fromPreset('crestFoamStrength', field.number({ ...share, description: 'Foam on crests' })),
  crestFoamThreshold: field.number({ ...share, default: 0.45, description: 'Crests foam below this compression' }),
  causticStrength: fromPreset(
    'causticStrength',
    field.number({ ...share, description: 'Share of the sunlight on the floor that is gathered into lines' }),
  ),
  causticScale: fromPreset('causticScale', field.number(pattern)),
  shorelineFadeDepth: field.number({
    default: 0.06,
    min: 0,
    max: 10,
    unit: 'm',
    description: 'Reflections fade in over this depth at the shore',
  }),
};

export const water = defineComponent({
  name: 'water',
  description: "A sea, lake or pool, whose mean surface is level with the entity's position",
  fields,
  watches: { fields: ['preset', 'waves', 'spectrum', 'sea', 'timeScale'], components: [] },
  check({ waves, spectrum, sea, preset = 'ocean' }) {
    if (waves && spectrum)
      throw new RepriseError('water takes one of water.waves and water.spectrum, and this has both; set one to null', {
        path: ['water'],
      });
    if (sea && (spectrum || waves?.length)) {
      const other = spectrum ? 'spectrum' : 'waves';
      throw new RepriseError(`water takes one of water.sea and water.${other}, and this has both; set one to null`, {
        path: ['water'],
      });
    }
    if (spectrum) completeSpectrum(spectrum, waterPresets[preset].spectrum);
  },
});

export type Water = ViewOf<typeof water>;
export type WaterInput = Inputs<typeof fields>;

/** Every field of a water body. It is itself valid as a `water` component, so a `sea` leaves its `waves` empty. */
export type WaterSettings = Omit<Water, keyof WaterPreset | 'waves'> &
  Omit<WaterPreset, 'spectrum'> & { readonly waves: readonly Wave[] };

/** A component's fields, with those that it leaves to its preset or its spectrum filled in. */
export function completeWater({ spectrum, ...given }: Water): WaterSettings {
  const { spectrum: base, ...preset } = structuredClone(waterPresets[given.preset ?? 'ocean']);
  const isMade = (spectrum || given.preset) && !given.sea;
  const waves = given.waves ?? (isMade ? generateWaves(completeSpectrum(spectrum ?? {}, base)) : []);
  // The wind roughens and whitens any water alike.
  const { rippleStrength, crestFoamStrength } = waterPresets.ocean;
  return { ...preset, ...(given.sea && { rippleStrength, crestFoamStrength }), ...given, waves } as WaterSettings;
}

/** The waves that move a body's surface. Those of a sea are slow to make. */
export const wavesOf = ({ sea, waves }: WaterSettings): readonly Wave[] => (sea ? seaWaves(sea) : waves);

/** Checks a `water` component as `spawn` does, and fills in every field. It needs no world. */
export function resolveWater(input: WaterInput): WaterSettings {
  refuseExtraArguments('resolveWater', 1, arguments);
  const given = parseFields(fields, input, ['water']);
  water.check?.(given);
  return completeWater(given);
}

/** Metres that the waves can lift the surface over its mean level: the sum of their amplitudes. */
export function maxWaveHeight(input: WaterInput): number {
  refuseExtraArguments('maxWaveHeight', 1, arguments);
  return wavesOf(resolveWater(input)).reduce((sum, wave) => sum + wave.amplitude, 0);
}
