import { air } from './air.ts';
import { animation } from './animation/animation.ts';
import { articulation } from './animation/articulation.ts';
import { attachment } from './animation/attachment.ts';
import { blastTarget } from './blast-target.ts';
import { body } from './body.ts';
import { breakable, fragment, mark, rubble } from './breakable.ts';
import { camera } from './camera.ts';
import { character } from './character.ts';
import { decal } from './decal.ts';
import { distanceField } from './distance-field.ts';
import { effect } from './effects/effect.ts';
import { explosion } from './explosion/explosion.ts';
import { fire } from './fire.ts';
import { flammable } from './flammable.ts';
import { flow } from './flow/flow.ts';
import { hit } from './hit.ts';
import { joint } from './joint.ts';
import { launch } from './launch.ts';
import { light } from './light.ts';
import { material } from './material.ts';
import { probeGrid } from './probe-grid.ts';
import { projectile } from './projectile.ts';
import { shape } from './shape/shape.ts';
import { sky } from './sky.ts';
import { smoke } from './smoke.ts';
import { sun } from './sun.ts';
import { transform } from './transform.ts';
import { vehicle } from './vehicle.ts';
import { water } from './water/water.ts';

/** Every built-in component, in the order in which the parts of one change are applied. */
export const definitions = [
  transform,
  shape,
  material,
  animation,
  articulation,
  attachment,
  body,
  joint,
  character,
  vehicle,
  breakable,
  fragment,
  mark,
  rubble,
  blastTarget,
  explosion,
  projectile,
  launch,
  hit,
  fire,
  smoke,
  flammable,
  effect,
  water,
  flow,
  air,
  sun,
  sky,
  light,
  decal,
  camera,
  probeGrid,
  distanceField,
] as const;

export type BuiltIn = (typeof definitions)[number];
