// A structure as rigid lumps that are joined by springs spread over their sections (Kawai's model, 1978). All of it has
// one stiffness, whose value makes no difference to the stresses.
import { boundsAround, halfExtentsOf } from '../../engine/geometry/bounds.ts';
import { vec3 } from '../../engine/math/index.ts';
import { Skyline } from './skyline.ts';

export interface Node {
  readonly center: vec3.Vec3;
  force: vec3.Vec3;
  /** About its centre. */
  torque: vec3.Vec3;
}

/** A flat part of a section. Its normal points from the first node to the second. */
export interface SectionPart {
  readonly area: number;
  readonly center: vec3.Vec3;
  readonly normal: vec3.Vec3;
  /** Points at which its stress may be greatest. */
  readonly corners: readonly vec3.Vec3[];
}

/** All that joins two nodes. A `second` of −1 is the ground. Its strengths are in Pa. With no `tension` it is a prop. */
export interface Section {
  readonly first: number;
  readonly second: number;
  readonly parts: readonly SectionPart[];
  readonly tension: number;
  readonly compression: number;
}

/** A section bears a shear of this many times its strength in tension, and `friction` times what presses it together. */
const shearRatio = 1.5;
const friction = 0.6;

/** A prop bears no moment, and one that would be pulled lifts off. They keep this share of their stiffness, so that nothing is free to move. */
const slack = 1e-8;

/** Props are lifted off and set down again in this many rounds at most. */
const mostRounds = 10;

interface Spring {
  readonly center: vec3.Vec3;
  readonly normal: vec3.Vec3;
  /** Stress for each metre that it opens. */
  rate: number;
  readonly area: number;
  /** The rows of its area's second moment about its centre, in the form of an inertia tensor. */
  readonly moments: vec3.Vec3[];
}

const flattened = (vector: vec3.ReadonlyVec3, normal: vec3.ReadonlyVec3): vec3.Vec3 =>
  vec3.addScaled(vector, normal, -vec3.dot(vector, normal));

function springOf({ first, second, parts, tension }: Section, nodes: readonly Node[]): Spring {
  let [sum, center]: vec3.Vec3[] = [
    [0, 0, 0],
    [0, 0, 0],
  ];
  for (const part of parts) sum = vec3.addScaled(sum, part.normal, part.area);
  const normal = vec3.length(sum) > 0 ? vec3.normalize(sum) : parts[0].normal;
  // A rough section counts as the flat one that it covers, but a part that is edge on still bears shear.
  const areas = parts.map((part) => part.area * Math.max(Math.abs(vec3.dot(part.normal, normal)), 0.25));
  const area = areas.reduce((a, b) => a + b);
  for (const [index, part] of parts.entries()) center = vec3.addScaled(center, part.center, areas[index] / area);
  const moments: vec3.Vec3[] = [
    [0, 0, 0],
    [0, 0, 0],
    [0, 0, 0],
  ];
  const addPoint = (offset: vec3.ReadonlyVec3, weight: number): void => {
    const arm = flattened(offset, normal);
    const squared = vec3.dot(arm, arm);
    for (let row = 0; row < 3; row++)
      for (let column = 0; column < 3; column++)
        moments[row][column] += weight * ((row === column ? squared : 0) - arm[row] * arm[column]);
  };
  if (tension === 0) {
    for (const [axis, row] of moments.entries()) row[axis] = slack * area * area;
    return { center, normal, rate: 1 / Math.sqrt(area), area, moments };
  }
  for (const [index, part] of parts.entries()) {
    addPoint(vec3.subtract(part.center, center), areas[index]);
    // A rectangle's own moment is a third of that of its corners.
    for (const corner of part.corners)
      addPoint(vec3.subtract(corner, part.center), areas[index] / (3 * part.corners.length));
  }
  const length = [first, second].reduce(
    (total, node) => total + (node < 0 ? 0 : vec3.distance(nodes[node].center, center)),
    0,
  );
  return { center, normal, rate: 1 / Math.max(length, 1e-3 * Math.sqrt(area)), area, moments };
}

/** The ends of a section that move, each with its sign in the section's opening, and its arm to the section's centre. */
function endsOf({ first, second }: Section, { center }: Spring, nodes: readonly Node[]) {
  const end = (node: number, sign: number) => ({ at: 6 * node, sign, arm: vec3.subtract(center, nodes[node].center) });
  return second < 0 ? [end(first, -1)] : [end(first, -1), end(second, 1)];
}

const unit = (axis: number): vec3.Vec3 => [Number(axis === 0), Number(axis === 1), Number(axis === 2)];

/** How far the end of an arm moves for each of its node's three shifts and three turns. */
const shiftsOf = (arm: vec3.ReadonlyVec3): vec3.Vec3[] =>
  [0, 1, 2, 3, 4, 5].map((freedom) => (freedom < 3 ? unit(freedom) : vec3.cross(unit(freedom - 3), arm)));

function displacementsOf(
  nodes: readonly Node[],
  sections: readonly Section[],
  springs: readonly Spring[],
): Float64Array {
  const firsts = new Int32Array(6 * nodes.length).map((_, row) => row - (row % 6));
  for (const { first, second } of sections) {
    const [low, high] = [6 * Math.min(first, second), 6 * Math.max(first, second)];
    if (low >= 0) firsts.fill(Math.min(firsts[high], low), high, high + 6);
  }
  const matrix = new Skyline(firsts);
  for (const [index, spring] of springs.entries()) {
    const ends = endsOf(sections[index], spring, nodes).map((end) => ({ ...end, shifts: shiftsOf(end.arm) }));
    for (const a of ends) {
      for (const b of ends) {
        for (let row = 0; row < 6 && b.at <= a.at; row++) {
          for (let column = 0; column < 6; column++) {
            const turning = row > 2 && column > 2 ? spring.moments[row - 3][column - 3] : 0;
            const stiffness = spring.area * vec3.dot(a.shifts[row], b.shifts[column]) + turning;
            matrix.add(a.at + row, b.at + column, a.sign * b.sign * spring.rate * stiffness);
          }
        }
      }
    }
  }
  const values = Float64Array.from(nodes.flatMap(({ force, torque }) => [...force, ...torque]));
  matrix.solve(values);
  return values;
}

/** The stress at a section's centre, and the turn by which that varies across it. */
interface Strain {
  readonly shift: vec3.Vec3;
  readonly turn: vec3.Vec3;
}

function strainOf(section: Section, spring: Spring, nodes: readonly Node[], moved: Float64Array): Strain {
  let [shift, turn]: vec3.Vec3[] = [
    [0, 0, 0],
    [0, 0, 0],
  ];
  for (const { at, sign, arm } of endsOf(section, spring, nodes)) {
    const own: vec3.Vec3 = [moved[at + 3], moved[at + 4], moved[at + 5]];
    const travel = vec3.add([moved[at], moved[at + 1], moved[at + 2]], vec3.cross(own, arm));
    shift = vec3.addScaled(shift, travel, sign * spring.rate);
    turn = vec3.addScaled(turn, own, sign * spring.rate);
  }
  return { shift, turn };
}

/** For each section, its greatest stress as a share of what it can bear. Each node must be joined to the ground somehow. */
export function stressesIn(given: readonly Node[], joins: readonly Section[]): number[] {
  // In order along the structure's longest side, each node is joined only to those near it, and the matrix is narrow.
  const sides = halfExtentsOf(boundsAround(given.map(({ center }) => center)));
  const axis = sides.indexOf(Math.max(...sides));
  const nodes = given.toSorted((a, b) => a.center[axis] - b.center[axis]);
  const places = new Map(nodes.map((node, place) => [node, place]));
  const placeOf = (node: number): number => places.get(given[node]) ?? -1;
  const sections = joins.map((join) => ({ ...join, first: placeOf(join.first), second: placeOf(join.second) }));
  const springs = sections.map((section) => springOf(section, nodes));
  let strains: Strain[] = [];
  const lifted = new Set<number>();
  for (let round = 0, isSettled = false; round < mostRounds && !isSettled; round++) {
    const moved = displacementsOf(nodes, sections, springs);
    strains = sections.map((section, index) => strainOf(section, springs[index], nodes, moved));
    isSettled = true;
    for (const [index, spring] of springs.entries()) {
      const isPulled = vec3.dot(strains[index].shift, spring.normal) > 0;
      if (sections[index].tension || isPulled === lifted.has(index)) continue;
      spring.rate *= isPulled ? slack : 1 / slack;
      if (!lifted.delete(index)) lifted.add(index);
      isSettled = false;
    }
  }
  return sections.map((section, index) => {
    const { center, normal } = springs[index];
    const { shift, turn } = strains[index];
    let worst = 0;
    for (const { corners } of section.parts) {
      for (const corner of corners) {
        const arm = vec3.subtract(corner, center);
        const stress = vec3.add(shift, vec3.cross(turn, flattened(arm, normal)));
        const pull = vec3.dot(stress, normal);
        const shear = vec3.length(flattened(stress, normal));
        const grip = shearRatio * section.tension + friction * Math.max(-pull, 0);
        worst = Math.max(worst, pull / section.tension, -pull / section.compression, shear / grip);
      }
    }
    return worst;
  });
}
