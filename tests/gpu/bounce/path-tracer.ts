import seedrandom from 'seedrandom';

// The reference: a path tracer over Lambert triangles that shares no code with the renderer.

const plus = (a, b, factor = 1) => [a[0] + b[0] * factor, a[1] + b[1] * factor, a[2] + b[2] * factor];
const scaled = (a, factor) => [a[0] * factor, a[1] * factor, a[2] * factor];
const tinted = (a, b) => [a[0] * b[0], a[1] * b[1], a[2] * b[2]];
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
const unit = (a) => scaled(a, 1 / Math.hypot(...a));
const black = [0, 0, 0];

/** The renderer shows light that has bounced at up to nine surfaces: the one in view, and eight before it. */
const mostSurfaces = 9;

/**
 * `surfaces` are `{ triangles, color, emissive }`, `sun` is `{ direction, irradiance }`, `sky` a radiance, and `lamps`
 * are `{ position, intensity }`. Gives a function from a ray to one estimate of the radiance along it.
 */
export function pathTracer({ surfaces, sun, sky = black, lamps = [] }) {
  const random = seedrandom.alea('paths');
  const triangles = surfaces.flatMap(({ triangles: list, color, emissive = black }) =>
    list.map(([corner, b, c]) => {
      const [first, second] = [plus(b, corner, -1), plus(c, corner, -1)];
      const across = cross(first, second);
      // A point's offset from the corner, dotted with these, gives its two weights.
      const [toU, toV] = [cross(second, across), cross(across, first)].map((v) => scaled(v, 1 / dot(across, across)));
      const [normal, area] = [unit(across), Math.hypot(...across) / 2];
      return { corner, first, second, normal, area, toU, toV, level: dot(normal, corner), color, emissive };
    }),
  );
  const glowing = triangles.filter(({ emissive }) => emissive.some(Boolean));
  const glowingArea = glowing.reduce((sum, { area }) => sum + area, 0);

  function cast(origin, direction, limit = Infinity) {
    let [distance, struck] = [limit, undefined];
    for (const triangle of triangles) {
      const along = (triangle.level - dot(triangle.normal, origin)) / dot(triangle.normal, direction);
      if (!(along > 1e-7 && along < distance)) continue;
      const offset = plus(plus(origin, direction, along), triangle.corner, -1);
      const [u, v] = [dot(offset, triangle.toU), dot(offset, triangle.toV)];
      if (u >= 0 && v >= 0 && u + v <= 1) [distance, struck] = [along, triangle];
    }
    return struck && { distance, triangle: struck };
  }

  /** The cosine at `point` over the squared distance, or 0 if `source` is hidden. */
  function falloff(point, normal, source) {
    const offset = plus(source, point, -1);
    const [direction, distance] = [unit(offset), Math.hypot(...offset)];
    const cosine = dot(direction, normal);
    return cosine > 0 && !cast(point, direction, distance - 1e-6) ? cosine / distance ** 2 : 0;
  }

  function irradiance(point, normal) {
    let total = black;
    if (sun && dot(unit(sun.direction), normal) > 0 && !cast(point, unit(sun.direction)))
      total = scaled(sun.irradiance, dot(unit(sun.direction), normal));
    for (const { position, intensity } of lamps) total = plus(total, intensity, falloff(point, normal, position));
    let left = random() * glowingArea;
    const source = glowing.find(({ area }) => {
      left -= area;
      return left < 0;
    });
    if (!source) return total;
    const [root, share] = [Math.sqrt(random()), random()];
    const spot = plus(plus(source.corner, source.first, root * share), source.second, root * (1 - share));
    const facing = Math.abs(dot(source.normal, unit(plus(spot, point, -1))));
    return plus(total, source.emissive, glowingArea * facing * falloff(point, normal, spot));
  }

  return (from, heading) => {
    let [origin, direction, radiance, carried] = [from, heading, black, [1, 1, 1]];
    for (let surface = 0; surface < mostSurfaces; surface++) {
      const hit = cast(origin, direction);
      if (!hit) return plus(radiance, tinted(carried, sky));
      const { triangle } = hit;
      if (surface === 0) radiance = triangle.emissive;
      const normal = scaled(triangle.normal, -Math.sign(dot(triangle.normal, direction)));
      origin = plus(origin, direction, hit.distance);
      carried = tinted(carried, triangle.color);
      radiance = plus(radiance, tinted(carried, irradiance(origin, normal)), 1 / Math.PI);
      // The normal plus a point of the unit sphere is cosine-distributed.
      const [height, angle] = [2 * random() - 1, 2 * Math.PI * random()];
      const ring = Math.sqrt(1 - height * height);
      direction = unit(plus(normal, [ring * Math.cos(angle), height, ring * Math.sin(angle)]));
    }
    return radiance;
  };
}
