import { effect } from '../../components/effects/effect.ts';
import { explosion } from '../../components/explosion/explosion.ts';
import { fire } from '../../components/fire.ts';
import { flammable } from '../../components/flammable.ts';
import { hit } from '../../components/hit.ts';
import { launch } from '../../components/launch.ts';
import { projectile } from '../../components/projectile.ts';
import type { Component } from '../../engine/component.ts';
import { defineFeature, type Feature } from '../core/graph/feature.ts';
import { decalTextures } from '../decals/feature.ts';
import { flames } from '../flames/feature.ts';
import { lightShadows } from '../light_shadows/feature.ts';
import { particles } from '../particles/feature.ts';
import { smoke } from '../smoke/feature.ts';
import { shaderExtension } from './shader-loading.ts';

const featureFor = (name: string, components: readonly Component[], more: readonly Feature[] = []) =>
  defineFeature({
    name,
    needs: [particles, smoke, decalTextures, lightShadows, ...more],
    isUsed: ({ reader }) => components.some((component) => reader.query(component).length > 0),
    load: () => import('./passes.ts'),
  });

/** Fireballs, their smoke and what they throw, and the marks that all explosions leave. */
export const explosions = featureFor('explosions', [explosion]);
/** Muzzle flashes, tracers and hits. */
export const gunfire = featureFor('gunfire', [launch, projectile, hit]);
/** Fires, and what may catch fire. */
export const fires = featureFor('fires', [fire, flammable], [flames]);
/** A game's own effects, and the presets. */
export const effects: typeof fires = {
  ...featureFor('effects', [effect]),
  extensionFor: (input) => shaderExtension(effects as Feature, input),
};
