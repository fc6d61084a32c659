import { Document, WebIO } from '@gltf-transform/core';
import { math, type Vec3 } from 'reprise';
import seedrandom from 'seedrandom';
import { times } from './parts.ts';
import { hills } from './terrain.ts';

const { vec3, lerp, sin, cos } = math;

/** Three make a triangle. */
interface Corner {
  readonly position: Vec3;
  readonly normal: Vec3;
  readonly color: Vec3;
}

const outward = (turns: number): Vec3 => [cos(2 * Math.PI * turns), 0, sin(2 * Math.PI * turns)];

/** One metre tall: a trunk, and boughs of jagged fronds that droop more lower down. */
function spruce(): Corner[] {
  const random = seedrandom.alea('spruce');
  const trunk = times(5, (side) =>
    [side, side + 0.5, side + 1].map((at, index): Corner => {
      const position: Vec3 = index === 1 ? [0, 0.97, 0] : vec3.addScaled([0, -0.05, 0], outward(at / 5), 0.02);
      return { position, normal: outward(at / 5), color: [0.07, 0.045, 0.028] };
    }),
  );
  const boughs = times(110, (bough) => {
    const share = (bough + random()) / 110;
    const height = 0.16 + 0.84 * share * (0.55 + 0.45 * share);
    const reach = (0.025 + 0.27 * (1 - height)) * lerp(0.65, 1.1, random());
    const [out, aside] = [outward(bough * 0.382), outward(bough * 0.382 + 0.25)];
    const green = vec3.lerp([0.022, 0.05, 0.02], [0.06, 0.1, 0.028], random());
    const corner = (along: number, across: number): Corner => {
      const droop = reach * (along * lerp(0.55, 0.1, height) + 0.9 * Math.abs(across));
      const position = vec3.addScaled(
        vec3.addScaled([0, height - droop, 0], out, reach * along),
        aside,
        reach * across,
      );
      return {
        position,
        normal: vec3.normalize(vec3.addScaled(out, [0, 1, 0], 0.9)),
        color: vec3.scale(green, 0.35 + 0.95 * along),
      };
    };
    const fronds = [0.05, 0.35, 0.6].flatMap((from) => {
      const wide = (0.42 - 0.3 * from) * lerp(0.7, 1.2, random());
      return [
        corner(from, 0),
        corner(from + 0.36, wide),
        corner(from + 0.34, 0),
        corner(from, 0),
        corner(from + 0.34, 0),
        corner(from + 0.36, -wide),
      ];
    });
    return [...fronds, corner(0.7, -0.07), corner(0.7, 0.07), corner(1.15, 0)];
  });
  return [...trunk, ...boughs];
}

/** One metre tall: a clump of blades that bend outward. */
function reeds(): Corner[] {
  const random = seedrandom.alea('reeds');
  return times(46, () => {
    const [turns, lean, tall] = [random(), 0.45 * random(), lerp(0.5, 1, random())];
    const root = vec3.scale(outward(turns + 0.2 * random()), 0.35 * Math.sqrt(random()));
    const color = vec3.lerp([0.07, 0.13, 0.025], [0.26, 0.24, 0.07], random());
    const corner = (up: number, side: number): Corner => ({
      position: vec3.addScaled(
        vec3.addScaled(vec3.add(root, [0, tall * up, 0]), outward(turns), lean * up * up),
        outward(turns + 0.25),
        0.012 * side,
      ),
      normal: vec3.normalize(vec3.add(outward(turns), [0, 0.6, 0])),
      color: vec3.scale(color, 0.5 + 0.7 * up),
    });
    return [corner(-0.1, 0), corner(0.6, -1), corner(0.6, 1), corner(0.6, -1), corner(1, 0), corner(0.6, 1)];
  });
}

/** About a metre in radius: a ball with flat faces knocked off it. */
function boulder(): Corner[] {
  const random = seedrandom.alea('boulder');
  const cuts = Array.from({ length: 22 }, () => ({
    normal: vec3.normalize([random() - 0.5, random() - 0.5, random() - 0.5]),
    offset: lerp(0.68, 0.95, random()),
  }));
  const point = (turns: number, down: number): Vec3 => {
    const direction = vec3.addScaled([0, cos(Math.PI * down), 0], outward(turns), sin(Math.PI * down));
    const radius = Math.min(
      1.05,
      ...cuts.map(({ normal, offset }) => offset / Math.max(vec3.dot(normal, direction), 0.01)),
    );
    return vec3.scale(direction, radius + 0.05 * hills(3 * direction[0] + 2 * direction[1], 3 * direction[2], 2));
  };
  const corner = (column: number, row: number): Corner => {
    const [turns, down] = [column / 16, math.clamp(row / 10, 0.01, 0.99)];
    const [east, south] = [
      vec3.subtract(point(turns + 0.02, down), point(turns - 0.02, down)),
      vec3.subtract(point(turns, down + 0.03), point(turns, down - 0.03)),
    ];
    return { position: point(turns, row / 10), normal: vec3.normalize(vec3.cross(east, south)), color: [1, 1, 1] };
  };
  return times(160, (quad) => {
    const [column, row] = [quad % 16, Math.floor(quad / 16)];
    return [
      corner(column, row),
      corner(column + 1, row),
      corner(column, row + 1),
      corner(column + 1, row),
      corner(column + 1, row + 1),
      corner(column, row + 1),
    ];
  });
}

function glb(corners: readonly Corner[], doubleSided: boolean): Promise<Uint8Array> {
  const document = new Document();
  const buffer = document.createBuffer();
  const material = document.createMaterial().setMetallicFactor(0).setRoughnessFactor(0.9).setDoubleSided(doubleSided);
  const primitive = document.createPrimitive().setMaterial(material);
  for (const [semantic, key] of [
    ['POSITION', 'position'],
    ['NORMAL', 'normal'],
    ['COLOR_0', 'color'],
  ] as const) {
    const values = Float32Array.from(corners.flatMap((corner) => corner[key]));
    primitive.setAttribute(semantic, document.createAccessor().setType('VEC3').setArray(values).setBuffer(buffer));
  }
  document.createScene().addChild(document.createNode().setMesh(document.createMesh().addPrimitive(primitive)));
  return new WebIO().writeBinary(document);
}

export async function modelFiles(): Promise<[string, Uint8Array][]> {
  return [
    ['spruce.glb', await glb(spruce(), true)],
    ['reeds.glb', await glb(reeds(), true)],
    ['boulder.glb', await glb(boulder(), false)],
  ];
}
