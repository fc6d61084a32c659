import { airOf } from '../../components/air.ts';
import { chargeScale } from '../../components/explosion/scaling.ts';
import { type Fire, fire, fireStrength } from '../../components/fire.ts';
import { engulfment, flammable } from '../../components/flammable.ts';
import { worldPose } from '../../components/transform.ts';
import type { Component } from '../../engine/component.ts';
import type { Context } from '../../engine/context.ts';
import { vec3 } from '../../engine/math/index.ts';
import { defineSystem } from '../../engine/system.ts';
import { fuelBedOf } from '../../queries/burning/fuel-bed.ts';
import { fuelOfFlames, outlineOf, uprightOutline } from '../../queries/burning/outline.ts';
import { solidsOf } from '../../queries/solids/solids.ts';
import { entitiesWhere } from '../../queries/tracked.ts';
import type { SampleForecast } from '../../queries/water/forecast.ts';
import { detonations } from '../explosion/detonation.ts';
import { Front } from './front.ts';
import { burnGround, gridsOf, lightGround } from './grounds.ts';
import { boundsOfHeat, fuelWithin, type HeatSource, warmFrom } from './heat.ts';
import { burnThing } from './things.ts';

/** Seconds between the times at which a fire passes on its heat. */
const heatInterval = 0.2;
/** In a fire's sizes: how far its heat reaches, and how long its flames are. */
const [fireReach, flameLength] = [1.2, 2];
/** For 1 kg, the metres that a fireball's heat reaches. At its middle it is worth the same seconds of flames at any size. */
const [fireballReach, fireballSeconds] = [3, 12];
/** Ground is fine fuel, and catches in this share of its `resistance`. */
const tinder = 0.1;

const burningEntities = entitiesWhere([flammable], (reader, id) => {
  const settings = reader.view(id, flammable);
  return !!(settings?.burning || settings?.flames);
});

/** `exposure` is all the seconds of heat that the source has given, since ground keeps no account of them. */
function radiate(context: Context<Component>, source: HeatSource, exposure: number): void {
  const { things, beds } = fuelWithin(context, boundsOfHeat(source));
  for (const id of things) warmFrom(context, source, id);
  for (const bed of beds) {
    const share = 1 - (tinder * bed.settings.resistance) / exposure;
    if (share > 0)
      lightGround(context, bed, { ...source, reach: (share * source.reach) / (source.plume[1] ? 3 : 1.5) });
  }
}

function radiateFire(context: Context<Component>, id: number, seconds: number): void {
  const flames = context.view(id, fire) as Fire;
  const { size, startTime } = flames;
  const age = context.time - startTime;
  const thing = fuelOfFlames(context, id);
  const settings = context.view(thing, flammable);
  const strength = fireStrength(flames, age) * (settings ? engulfment(settings) : 1);
  if (!strength) return;
  const outline = thing
    ? outlineOf(context, solidsOf(context), thing)
    : uprightOutline(vec3.add(worldPose(context, id).position, [0, size / 20, 0]), [0.6 * size, size / 20, 0.6 * size]);
  // Flames rise at about 3√size m/s, and the wind bends them.
  const heading = vec3.normalize(vec3.add(vec3.multiply(airOf(context).wind, [1, 0, 1]), [0, 3 * Math.sqrt(size), 0]));
  const plume = vec3.scale(heading, flameLength * size * strength);
  if (outline)
    radiate(
      context,
      { id: thing || id, outline, plume, reach: fireReach * size, seconds: strength * seconds },
      strength * age,
    );
}

/** Lights what flames and fireballs reach, burns it, and runs fire over the ground. */
export const burning = defineSystem<Component>({
  name: 'burning',
  run(context) {
    if (context.peek(flammable).count === 0) return;
    const period = Math.max(Math.round(heatInterval / context.dt), 1);
    // A thing that just burns on has a turn four times as often as that.
    const turn = Math.ceil(period / 4);
    const alight = [...gridsOf(context)].flatMap(([id, { isAlight }]) => (isAlight ? id : []));
    for (const id of [...new Set([...burningEntities(context), ...alight])].sort((a, b) => a - b)) {
      const fuels = context.peek(flammable);
      const at = fuels.rowOf(id) * fuels.stride;
      const isSteady = fuels.numbers[at + fuels.offsets.burning] && fuels.numbers[at + fuels.offsets.flames];
      if (isSteady && (context.tick + context.causeOf(id)) % turn) continue;
      const bed = fuelBedOf(context, id);
      if (bed) burnGround(context, bed);
      else burnThing(context, id, turn * context.dt);
    }
    for (const { event, charge } of detonations(context)) {
      if (!charge.force || event.burst === 'water') continue;
      const outline = uprightOutline(vec3.add(event.position, [0, 1e-3, 0]));
      const reach = fireballReach * chargeScale(charge);
      radiate(
        context,
        { id: event.source, outline, plume: [0, 0, 0], reach, seconds: fireballSeconds },
        fireballSeconds,
      );
    }
    const fires = context.peek(fire);
    if (fires.count === 0) return;
    const seedOf = (id: number): number => fires.numbers[fires.rowOf(id) * fires.stride + fires.offsets.seed];
    // Their seeds spread the fires over the ticks.
    const due = context.query(fire).filter((id) => (context.tick + seedOf(id)) % period === 0);
    for (const id of due) radiateFire(context, id, period * context.dt);
  },
});

/** Burning ground samples the water on and round its flames. Things do so near their `fire`. */
export const burningSamples: SampleForecast = (context, expect) => {
  for (const [id, grid] of gridsOf(context)) {
    const bed = grid.isAlight && fuelBedOf(context, id);
    if (!bed) continue;
    const front = new Front(context, bed, grid);
    for (const tile of front.burningTiles()) {
      const [minX, , minZ, maxX, , maxZ] = front.boundsOf(tile, 0);
      expect(minX, minZ, maxX, maxZ);
    }
  }
};
