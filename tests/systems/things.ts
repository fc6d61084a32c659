import { Document, NodeIO } from '@gltf-transform/core';
import { createWorld } from 'reprise';
import { expect, onTestFinished } from 'vitest';

/** A world that is disposed of when the test ends. */
export async function testWorld(options = {}) {
  const world = await createWorld(options);
  onTestFinished(() => world.dispose());
  return world;
}

export const weightless = { gravity: [0, 0, 0] };

export const plane = { shape: { kind: 'plane' } };

export const at = (...position) => ({ transform: { position } });

export const box = (position, halfExtents = [0.5, 0.5, 0.5], more = {}) => ({
  transform: { position },
  shape: { kind: 'box', halfExtents },
  ...more,
});

export const crate = (position, body = {}) => box(position, undefined, { body });

export const round = (position, velocity, more = {}) => ({
  transform: { position },
  projectile: { velocity, ...more },
});

export const heightsOf = (rows, columns, height) =>
  Array.from({ length: rows }, (_, row) => Array.from({ length: columns }, (_, column) => height(row, column)));

export const flatTerrain = (side, cells) => ({
  shape: { kind: 'terrain', size: [side, side], heights: heightsOf(cells + 1, cells + 1, () => 0) },
});

export const positionOf = (world, id) => world.get(id, 'transform').position;

export const velocityOf = (world, id) => world.get(id, 'body').velocity;

export const ballAt = (position, radius, body = {}) => ({
  ...at(...position),
  shape: { kind: 'sphere', radius },
  body,
});

export const gravity = 9.81;

export function expectWithin(actual, expected, share) {
  expect(Math.abs(actual / expected - 1), `${actual} and ${expected}`).toBeLessThan(share);
}

export function expectNear(actual, expected, tolerance) {
  expect(Math.hypot(...expected.map((part, axis) => actual[axis] - part)), `${actual} and ${expected}`).toBeLessThan(
    tolerance,
  );
}

/** Steps, and gives every event of some types. */
export function eventsOver(world, ticks, ...types) {
  const events = [];
  for (let tick = 0; tick < ticks; tick++) {
    world.step();
    events.push(...world.events.filter((event) => types.includes(event.type)));
  }
  return events;
}

/** A .glb file of loose triangles, each three corners. */
export function modelOf(triangles) {
  const document = new Document();
  const positions = document
    .createAccessor()
    .setType('VEC3')
    .setArray(Float32Array.from(triangles.flat(2)))
    .setBuffer(document.createBuffer());
  const mesh = document.createMesh().addPrimitive(document.createPrimitive().setAttribute('POSITION', positions));
  document.createScene().addChild(document.createNode().setMesh(mesh));
  return new NodeIO().writeBinary(document);
}

/** The cube from −0.5 to 0.5, with each face cut into `cuts` by `cuts` squares. */
export function cubeTriangles(cuts = 1) {
  const corners = [
    [0, 0],
    [1, 0],
    [1, 1],
    [0, 0],
    [1, 1],
    [0, 1],
  ];
  return [0, 1, 2].flatMap((axis) =>
    [-0.5, 0.5].flatMap((side) =>
      heightsOf(cuts, cuts, (row, column) => {
        const points = corners.map(([u, v]) => {
          const parts = [side, (row + u) / cuts - 0.5, (column + v) / cuts - 0.5];
          return parts.map((_, index) => parts[(index + axis) % 3]);
        });
        if (side < 0) points.reverse();
        return [points.slice(0, 3), points.slice(3)];
      }).flat(2),
    ),
  );
}
