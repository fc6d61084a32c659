import { type Projectile, projectile } from '../../components/projectile.ts';
import { worldPose } from '../../components/transform.ts';
import { forecastTicks, type SampleForecast } from '../../queries/water/forecast.ts';

/** A round looks for water all along its path. */
export const roundSamples: SampleForecast = (context, expect) => {
  const seconds = forecastTicks * context.dt;
  for (const id of context.query(projectile)) {
    const [x, , z] = worldPose(context, id).position;
    const { velocity } = context.view(id, projectile) as Projectile;
    const [toX, toZ] = [x + seconds * velocity[0], z + seconds * velocity[2]];
    expect(Math.min(x, toX), Math.min(z, toZ), Math.max(x, toX), Math.max(z, toZ));
  }
};
