import { loadScene, math } from 'reprise';
import { roomProbes, roomShell } from '../../../demos/sources/room.ts';
import { boxTriangles } from '../../components/distance-field/meshes.ts';
import { folder, gltf } from '../../components/files.ts';
import { blackSky, uniformSky } from '../pictures.ts';
import { pathTracer } from './path-tracer.ts';

const { vec3, quat } = math;

export const side = 16;

export const grid = (position, spacing, counts) => ({
  transform: { position },
  probeGrid: { spacing: [spacing, spacing, spacing], counts },
});

export function block(position, halfExtents, color, more = {}, rotation = [0, 0, 0, 1]) {
  return {
    transform: { position, rotation },
    shape: { kind: 'box', halfExtents },
    material: { color, specular: 0, ...more },
  };
}

/** Six slabs round an inside of these half extents, in the order −X, +X, −Y, +Y, −Z, +Z. */
export function shell(center, half, thickness, color, more = {}) {
  return [0, 1, 2].flatMap((axis) =>
    [-1, 1].map((sign) =>
      block(
        center.map((part, index) => part + (index === axis ? sign * (half[axis] + thickness / 2) : 0)),
        half.map((part, index) => (index === axis ? thickness / 2 : part + thickness)),
        color,
        more,
      ),
    ),
  );
}

/** A square of a surface, seen squarely from `standOff` metres. */
export function patch(center, normal, width, standOff = 0.02 * width) {
  const up = normal[1] ? [0, 0, -1] : [0, 1, 0];
  return { position: vec3.addScaled(center, normal, standOff), target: center, up, orthoHeight: width };
}

/** For each wall of a room, a camera that sees all of it, and a test of which points of the picture are in the room. */
export function wallsOf(center, half) {
  const names = ['−X', '+X', 'floor', 'ceiling', '−Z', '+Z'];
  return names.map((name, index) => {
    const axis = index >> 1;
    const normal = [0, 1, 2].map((part) => (part === axis ? 1 - 2 * (index % 2) : 0));
    const camera = patch(vec3.addScaled(center, normal, -half[axis]), normal, 2 * Math.max(...half));
    return { name, camera, holds: (point) => point.every((part, at) => Math.abs(part - center[at]) < half[at]) };
  });
}

function trianglesOf({ transform: { position, rotation = [0, 0, 0, 1] }, shape }) {
  return boxTriangles(shape.halfExtents).map((corners) =>
    corners.map((corner) => vec3.add(position, quat.rotate(rotation, corner))),
  );
}

export const surfacesOf = (entities) =>
  entities.filter(({ shape }) => shape).map((entity) => ({ triangles: trianglesOf(entity), ...entity.material }));

/** The path tracer for entities that are boxes, a sun, a uniform sky and lights. */
export function referenceOf(entities) {
  const { sun } = entities.find((entity) => entity.sun) ?? {};
  return pathTracer({
    surfaces: surfacesOf(entities),
    sun: sun && { direction: sun.direction, irradiance: vec3.scale(sun.color ?? [1, 1, 1], sun.intensity) },
    sky: entities.find((entity) => entity.sky).sky.color,
    lamps: entities
      .filter(({ light }) => light)
      .map(({ transform, light }) => ({
        position: transform.position,
        intensity: vec3.scale(light.color, light.intensity),
      })),
  });
}

/** Where the ray of each pixel starts. Pixels that start inside one of `blocks` see nothing that light reaches. */
function pixelsOf({ camera: { position, target, up, orthoHeight }, holds = () => true }, blocks = []) {
  const direction = vec3.normalize(vec3.subtract(target, position));
  const right = vec3.cross(direction, up);
  const across = (index) => ((index + 0.5) / side - 0.5) * orthoHeight;
  const isIn = (point, { transform, shape }) =>
    quat
      .rotate(quat.conjugate(transform.rotation), vec3.subtract(point, transform.position))
      .every((part, axis) => Math.abs(part) < shape.halfExtents[axis]);
  return Array.from({ length: side * side }, (_, pixel) => {
    const origin = vec3.addScaled(
      vec3.addScaled(position, right, across(pixel % side)),
      up,
      -across(Math.floor(pixel / side)),
    );
    return { pixel, origin, direction };
  }).filter(({ origin }) => holds(origin) && !blocks.some((solid) => isIn(origin, solid)));
}

const mean = (colors) => vec3.scale(colors.reduce(vec3.add), 1 / colors.length);

/** `picture` is from the view's camera. */
export function renderedMean({ data }, view, blocks = []) {
  return mean(pixelsOf(view, blocks).map(({ pixel }) => [...data.subarray(pixel * 4, pixel * 4 + 3)]));
}

export function tracedMean(radianceOf, view, blocks = [], paths = 10000) {
  const pixels = pixelsOf(view, blocks);
  const rounds = Array.from({ length: Math.ceil(paths / pixels.length) });
  return mean(rounds.flatMap(() => pixels.map(({ origin, direction }) => radianceOf(origin, direction))));
}

/** The surfaces as one glTF model, with a part for each. */
export async function modelWorld(surfaces, others) {
  const arrays = surfaces.map(({ triangles }) => new Float32Array(triangles.flat(2)));
  const model = gltf(
    {
      accessors: arrays.map(({ length }, bufferView) => ({
        bufferView,
        componentType: 5126,
        type: 'VEC3',
        count: length / 3,
      })),
      meshes: [{ primitives: arrays.map((_, index) => ({ attributes: { POSITION: index }, material: index })) }],
      materials: surfaces.map(({ color, emissive = [0, 0, 0] }) => ({
        doubleSided: true,
        pbrMetallicRoughness: { baseColorFactor: [...color, 1], metallicFactor: 0 },
        emissiveFactor: vec3.scale(emissive, 1 / 100),
        extensions: { KHR_materials_emissive_strength: { emissiveStrength: 100 } },
      })),
      extensionsUsed: ['KHR_materials_emissive_strength'],
    },
    arrays,
  );
  const entities = [{ shape: { kind: 'mesh', src: 'model.gltf' }, material: { specular: 0 } }, ...others];
  return loadScene({ entities }, { ...folder({ 'model.gltf': model }), physics: false });
}

/** The demo's room, unfurnished and matt, under a plain sky. */
export function demoRoom(paint = [0.62, 0.04, 0.03]) {
  const slabs = roomShell.map(({ name, transform, shape, material }) =>
    block(transform.position, shape.halfExtents, name === 'painted wall' ? paint : material.color),
  );
  const sky = uniformSky([0.4, 0.6, 1]);
  const sun = { sun: { direction: [0.27, 1, 0.2], color: [1, 0.97, 0.92], intensity: 11 } };
  return { entities: [...slabs, sun, roomProbes, sky], walls: wallsOf([0, 0.1, 0], [2.4, 1.3, 2.4]), blocks: [] };
}

/** Sizes from the Cornell Program of Computer Graphics, squared up; colours from Cardenas and McGuire 2011. */
export function cornellBox() {
  const white = [0.725, 0.71, 0.68];
  const [center, half] = [
    [0.278, 0.2744, 0.2796],
    [0.278, 0.2744, 0.2796],
  ];
  const [green, red, floor, ceiling, , back] = shell(center, half, 0.02, white);
  green.material.color = [0.14, 0.45, 0.091];
  red.material.color = [0.63, 0.065, 0.05];
  const blocks = [
    block([0.186, 0.0825, 0.169], [0.083, 0.0825, 0.083], white, {}, quat.fromAxisAngle([0, 1, 0], -0.29)),
    block([0.368, 0.165, 0.351], [0.083, 0.165, 0.083], white, {}, quat.fromAxisAngle([0, 1, 0], 0.3)),
  ];
  const lamp = block([0.278, 0.5484, 0.2795], [0.065, 0.0004, 0.0525], [0.78, 0.78, 0.78], { emissive: [17, 12, 4] });
  const walls = wallsOf(center, half).filter(({ name }) => name !== '−Z');
  // The lamp would drown the ceiling round it.
  const { holds } = walls[3];
  walls[3].holds = (point) => holds(point) && Math.hypot(point[0] - 0.278, point[2] - 0.2795) > 0.09;
  const probes = grid([0.056, 0.052, 0.058], 0.111, [5, 5, 5]);
  return { entities: [green, red, floor, ceiling, back, ...blocks, lamp, probes, blackSky], walls, blocks };
}

/** One of the eight images of upright boxes and a sun under the symmetries of a square about the origin. */
export function mirrorImage(entities, image) {
  const map = ([x, y, z]) => {
    const [across, along] = [image & 1 ? -x : x, image & 2 ? -z : z];
    return image & 4 ? [along, y, across] : [across, y, along];
  };
  return entities.map((entity) => {
    const { transform, shape, sun, material } = entity;
    if (sun) return { sun: { ...sun, direction: map(sun.direction) } };
    return shape ? block(map(transform.position), map(shape.halfExtents).map(Math.abs), material.color) : entity;
  });
}
