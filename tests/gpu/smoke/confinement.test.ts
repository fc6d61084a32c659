import { createSnapshot, math, readSnapshot, visibility } from 'reprise';
import { expect, test } from 'vitest';
import { hut, turnedPoint } from '../../queries/rooms.ts';
import { at, changedPlaces, floor, matt, mean, pixel, places, sharedRenderer, still, whiteSky } from '../pictures.ts';

const { hdr, renderer } = await sharedRenderer();
const { vec3 } = math;

const started = (name, fields = {}, position = [0, 0.5, 0]) => at(position, { [name]: { startTime: 0, ...fields } });

const effects = [
  ["an explosion's smoke", started('explosion', { chargeMass: 5 }), 3],
  ['a stylised explosion', started('explosion', { chargeMass: 9, style: 'stylized' }), 0.9],
  ['smoke', started('smoke'), 4],
];

// The lights and the marks of effects have tests of their own.
test.each(effects)(
  'nothing of %s shows outside a sealed hut, and it does with the door open',
  async (_, effect, time) => {
    renderer.configure({ flashLight: false, scorchMarks: false });
    const changed = async (heading, isOpen) => {
      const scene = [{ sun: {} }, whiteSky, floor(matt([0.4, 0.4, 0.4])), ...hut({ heading, isOpen })];
      const camera = { position: turnedPoint([9, 5, 8], heading), target: [0, 1.5, 0], fov: 42 };
      const [without, within] = [
        await hdr(still(scene, time), camera),
        await hdr(still([...scene, effect], time), camera),
      ];
      return changedPlaces(without, within, 0.03).length;
    };
    for (const heading of [0, 0.4, Math.PI / 4]) expect(await changed(heading, false)).toBe(0);
    expect(await changed(0.4, true)).toBeGreaterThan(20);
  },
);

const black = [0, 0, 0];
const hole = { from: [0, 1.5, 20], to: [0, 1.5, -20], radius: 0.7, age: 4.8, duration: 1.6 };
const blackSmoke = (fields?) => started('smoke', { color: black, ...fields }, [0, 0.1, 0]);
const blackBurst = started('explosion', { chargeMass: 2, smokeColor: black, dustColor: black });

/** Black smoke before a white sky shows the share that it passes. No ground is drawn, so that every ray gets through. */
async function errorsOf(entities, time, patch) {
  const [width, height, distance, metres] = [96, 64, 30, 12];
  const unseen = entities.map((entity) =>
    entity.shape ? { ...entity, shape: { ...entity.shape, visible: false } } : entity,
  );
  const snapshot = createSnapshot({
    time,
    entities: [whiteSky, { shape: { kind: 'plane', visible: false } }, ...unseen],
  });
  const position = [0, metres / 2, distance];
  const fov = (360 / Math.PI) * Math.atan(metres / 2 / distance);
  renderer.configure({ volumeDownsample: 1, flashLight: false, sparks: false });
  const picture = await hdr(snapshot, { position, target: [0, metres / 2, 0], fov });
  const reader = readSnapshot(snapshot);
  const worked = (x, y) => {
    const through = [((x + 0.5 - width / 2) * metres) / height, metres * (1 - (y + 0.5) / height), 0];
    return visibility(reader, position, vec3.lerp(position, through, 2));
  };
  return places({ width: width / patch, height: height / patch }).flatMap(([column, row]) => {
    const pixels = places({ width: patch, height: patch }).map(([x, y]) => [column * patch + x, row * patch + y]);
    const [drawn, found] = [
      mean(pixels.map((place) => pixel(picture, ...place)[1])),
      mean(pixels.map(([x, y]) => worked(x, y))),
    ];
    return Math.min(drawn, found) < 0.98 ? [Math.abs(drawn - found)] : [];
  });
}

// A patch of 8 pixels is 1.5 m across. Eddies and the patterns of sprites, which only the picture has, are wider than that
// in an explosion in the open and in a fire, so those agree only in the mean.
test.each([
  ['smoke', [blackSmoke()], 5],
  ['smoke with a hole', [blackSmoke({ holes: [hole] })], 5],
  ['thinning smoke', [blackSmoke()], 17],
  ['smoke from a door', [...hut({ isOpen: true, heading: 1.2 }), blackSmoke()], 5],
  ['an explosion', [blackBurst], 3, true],
  ['an old explosion', [blackBurst], 6, true],
  ['an explosion in a hut', [...hut({ isOpen: true, heading: 1.2 }), blackBurst], 4],
  ['a fire', [started('fire', { smokeColor: black, duration: 6 }, [0, 0, 0])], 7, true],
  ['dust', [started('effect', { preset: 'dust', parameters: { size: 3, color: black } }, [0, 3, 0])], 1],
])('visibility agrees with the picture of %s', async (_, entities, time, onlyInMean = false) => {
  const rays = await errorsOf(entities, time, 1);
  expect(rays.length).toBeGreaterThan(150);
  expect(mean(rays)).toBeLessThan(0.15);
  if (!onlyInMean) expect(Math.max(...(await errorsOf(entities, time, 8)))).toBeLessThan(0.15);
});
