// The solids that rays can meet. Each has axes of its own, in which it is round or its voxels are cubes.
// Optional: with no grid, or with baked light, no ray is traced.
import package::core::maths::crossBox;
import package::core::samplers::clampSampler;

// Eight texels to a solid, and below them one to a cell of terrain, with the heights of its corners.
var solidTable: texture_2d<f32>;
// The fields of meshes: colour, and distance in voxels.
var meshAtlas: texture_3d<f32>;

const boxForm = 0u;
const capsuleForm = 1u;
const cylinderForm = 2u;
const meshForm = 3u;
const terrainForm = 4u;
// Added to the form's number for a solid that casts no shadow.
const shadowless = 8u;
const texelsPerSolid = 8u;
// Texels across the table, which is also the most cells along a side of a patch of terrain.
const tableWidth = 256u;
// A ray has met a mesh when it is within this many voxels of it. It is set to the baker's `skinVoxels`.
override meshSkin = 0.0;
const noHit = 1e30;
// Boxes are this many metres larger to a ray, or one along the joint of two that meet flush could slip between them.
const jointOverlap = 3e-5;

struct Form {
  index: u32,
  kind: u32,
  castsShadow: bool,
  // A place, as a row vector, times this is in the solid's axes.
  toOwn: mat3x4f,
  halfExtents: vec3f,
}

// A solid's first three texels are the columns of `toOwn`. The next has its half extents, and the number of its form.
const sizePart = 3u;
// Metres to a unit of each axis.
const scalePart = 4u;
// Its albedo, and the metres above it that a ray must start.
const albedoPart = 5u;
// Its radiance, and its light samples to the square metre.
const glowPart = 6u;
// Where a mesh's field is in the atlas; or a terrain's first row in the table, and its greatest slope.
const dataPart = 7u;

fn partOf(solid: u32, part: u32) -> vec4f {
  let texel = solid * texelsPerSolid + part;
  return textureLoad(solidTable, vec2u(texel % tableWidth, texel / tableWidth), 0);
}

fn formOf(solid: u32) -> Form {
  let size = partOf(solid, sizePart);
  return Form(
    solid,
    u32(size.w) % shadowless,
    u32(size.w) < shadowless,
    mat3x4f(partOf(solid, 0u), partOf(solid, 1u), partOf(solid, 2u)),
    size.xyz,
  );
}

fn meshSample(form: Form, corner: vec3f, point: vec3f) -> vec4f {
  let texel = corner + form.halfExtents + clamp(point, -form.halfExtents, form.halfExtents) + 0.5;
  return textureSampleLevel(meshAtlas, clampSampler, texel / vec3f(textureDimensions(meshAtlas)), 0.0);
}

// The gradient of the height above a terrain's triangle, and that height.
fn aboveTerrain(form: Form, firstRow: f32, point: vec3f) -> vec4f {
  let along = point.xz + form.halfExtents.xz;
  let cell = clamp(floor(along), vec2f(0.0), 2.0 * form.halfExtents.xz - 1.0);
  let heights = textureLoad(solidTable, vec2u(cell + vec2f(0.0, firstRow)), 0);
  let within = along - cell;
  let isFar = within.x + within.y > 1.0;
  let rise = select(heights.yz - heights.x, heights.w - heights.zy, isFar);
  return vec4f(-rise.x, 1.0, -rise.y, point.y - select(heights.x, heights.w, isFar) - dot(rise, within - f32(isFar)));
}

// The way out of a box and the signed distance to it, given how far past each pair of faces a point is.
fn outOfSlabs(past: vec3f) -> vec4f {
  let furthest = max(past.x, max(past.y, past.z));
  let outside = max(past, vec3f(0.0));
  if furthest > 1e-4 { return vec4f(normalize(outside), length(outside)); }
  return vec4f(normalize(vec3f(past == vec3f(furthest))), furthest);
}

// The gradient of a solid's field and its value, in its own axes.
fn ownField(form: Form, point: vec3f) -> vec4f {
  let sides = select(vec3f(-1.0), vec3f(1.0), point >= vec3f(0.0));
  if form.kind == boxForm { return outOfSlabs(abs(point) - form.halfExtents) * vec4f(sides, 1.0); }
  if form.kind == capsuleForm {
    let offset = vec3f(point.x, sides.y * max(abs(point.y) - form.halfExtents.y + 1.0, 0.0), point.z) + 1e-9;
    return vec4f(normalize(offset), length(offset) - 1.0);
  }
  if form.kind == cylinderForm {
    let found = outOfSlabs(vec3f(length(point.xz) - 1.0, abs(point.y) - form.halfExtents.y, -noHit));
    let outward = normalize(point.xz + 1e-9) * found.x;
    return vec4f(outward.x, found.y * sides.y, outward.y, found.w);
  }
  let data = partOf(form.index, dataPart);
  if form.kind == terrainForm { return aboveTerrain(form, data.x, point); }
  var total = vec4f(0.0, 1e-5, 0.0, 0.0);
  for (var corner = 0u; corner < 4u; corner++) {
    let toward = vec3f((vec3u(0x9u, 0x5u, 0x3u) >> vec3u(corner)) & vec3u(1u)) * 2.0 - 1.0;
    total += vec4f(toward, 0.25) * meshSample(form, data.xyz, point + 0.25 * toward).w;
  }
  return vec4f(normalize(total.xyz), total.w);
}

// The way out of a solid, and the metres to its surface, which are exact close to it.
fn fieldOf(form: Form, place: vec3f) -> vec4f {
  let own = ownField(form, vec4f(place, 1.0) * form.toOwn);
  let gradient = (form.toOwn * own.xyz).xyz;
  return vec4f(gradient, own.w) / length(gradient);
}

// Where a ray enters and leaves a unit ball; it misses if the first is the greater.
fn crossBall(origin: vec3f, direction: vec3f) -> vec2f {
  let speed = dot(direction, direction) + 1e-20;
  let middle = -dot(origin, direction) / speed;
  let nearest = origin + direction * middle;
  let room = 1.0 - dot(nearest, nearest);
  return select(vec2f(noHit, -noHit), middle + vec2f(-1.0, 1.0) * sqrt(max(room, 0.0) / speed), room >= 0.0);
}

fn marchMesh(form: Form, origin: vec3f, direction: vec3f, span: vec2f, startsClear: bool) -> f32 {
  let corner = partOf(form.index, dataPart).xyz;
  let voxel = 1.0 / length(direction);
  var along = span.x;
  var isClear = startsClear;
  for (var count = 0; count < 192 && along < span.y; count++) {
    let distance = abs(meshSample(form, corner, origin + direction * along).w);
    isClear = isClear || distance >= meshSkin;
    if isClear && distance < meshSkin { return along; }
    along += max(distance - 0.45, 0.4) * voxel;
  }
  return noHit;
}

fn marchTerrain(form: Form, origin: vec3f, direction: vec3f, span: vec2f) -> f32 {
  let data = partOf(form.index, dataPart);
  let across = length(direction.xz) + 1e-9;
  // Where the ray was, and how high above the ground.
  var last = vec2f(span.x, 0.0);
  var along = span.x;
  for (var count = 0; count < 192 && last.x < span.y; count++) {
    let height = aboveTerrain(form, data.x, origin + direction * along).w;
    if count > 0 && height * last.y <= 0.0 { return mix(last.x, along, last.y / (last.y - height + 1e-20)); }
    last = vec2f(along, height);
    let safe = abs(height) / max(data.y * across - direction.y * sign(height), 1e-9);
    along = min(along + max(safe * 1.01, (0.25 + 0.03 * f32(count)) / across), span.y);
  }
  return noHit;
}

// Metres to where a ray enters a solid. One that starts inside a primitive leaves it freely, and so does one that
// starts in a mesh's skin, unless it `startsClear`.
fn meetSolid(form: Form, place: vec3f, heading: vec3f, limit: f32, startsClear: bool) -> f32 {
  let origin = vec4f(place, 1.0) * form.toOwn;
  let direction = vec4f(heading, 0.0) * form.toOwn;
  let reach = form.halfExtents + f32(form.kind == boxForm) * (jointOverlap + 1e-6 * length(place));
  var span = crossBox(origin, direction, -reach, reach);
  if max(span.x, 0.0) > min(span.y, limit) { return noHit; }
  if form.kind >= meshForm {
    span = vec2f(max(span.x, 0.0), min(span.y, limit));
    if form.kind == meshForm { return marchMesh(form, origin, direction, span, startsClear); }
    return marchTerrain(form, origin, direction, span);
  }
  if form.kind != boxForm {
    let level = vec3f(1.0, 0.0, 1.0);
    let tube = crossBall(origin * level, direction * level);
    span = vec2f(max(span.x, tube.x), min(span.y, tube.y));
    if span.x > span.y { return noHit; }
  }
  if form.kind == capsuleForm {
    let stem = form.halfExtents.y - 1.0;
    let height = origin.y + direction.y * span.x;
    if abs(height) > stem { span = crossBall(origin - vec3f(0.0, sign(height) * stem, 0.0), direction); }
  }
  return select(noHit, span.x, span.x >= 0.0);
}
