// Which waves are long enough for a pixel or a mesh to show.

// A wave is left out when its phase changes by this much from one sample to the next.
const unresolvedRadians = 2.1;

// 1 for a wave that is six samples long or more, and 0 for one of three; given its radians in a sample.
fn resolved(radians: vec4f) -> vec4f {
  return 1.0 - smoothstep(vec4f(0.5 * unresolvedRadians), vec4f(unresolvedRadians), radians);
}
