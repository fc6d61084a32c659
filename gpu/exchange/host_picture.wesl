// The picture as the host drew it, copied into textures of our own.

var hostRadiance: texture_2d<f32>;
// Metres along the view axis.
var hostMetres: texture_2d<f32>;
// A bit for each sample that is on the nearest surface, and the depth of the others; 0 if there are none.
var hostEdges: texture_2d<u32>;
