// The kinds of emitter. A kind's number also salts its particles' randomness.

const sparksKind = 0u;
const debrisKind = 1u;
const clodsKind = 2u;
const streamersKind = 3u;
const muzzleFlashKind = 4u;
const gunSmokeKind = 5u;
const tracerKind = 6u;
const hitFlashKind = 7u;
const ricochetsKind = 8u;
const hitDustKind = 9u;
const sprayKind = 10u;
const bubblesKind = 11u;
const flamesKind = 12u;
const embersKind = 13u;
const fireSmokeKind = 14u;
const earthKind = 15u;
