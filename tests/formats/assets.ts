// What is asked of the world in rules-1-assets.replay. The release that wrote it gave its answers with this code.

/** Where rays from above meet each entity. */
export function surfaces(world, raycast) {
  return Array.from({ length: 60 * 24 }, (_, at) => {
    const hit = raycast(world, [(at % 60) * 0.37 - 4.1, 9, Math.floor(at / 60) * 0.31 - 4.2], [0.05, -1, 0.1]);
    return hit ? [world.nameOf(hit.entity), hit.distance] : [];
  });
}
