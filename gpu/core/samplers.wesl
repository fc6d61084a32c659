// Samplers that every shader may import. All of them filter linearly.

var clampSampler: sampler;
var repeatSampler: sampler;
// It repeats across and clamps down, as an equirectangular map needs.
var panoramaSampler: sampler;
// It passes a depth that is at least the stored one. Depth is reversed, so that is one nearer the light.
var shadowSampler: sampler_comparison;
