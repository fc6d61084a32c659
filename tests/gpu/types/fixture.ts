// Calls on the types that the build generates from shaders. Each right call is followed by the same with one mistake.
import { computePipeline, renderPipeline } from '../../../gpu/core/device/pipelines.ts';
import type { Frame } from '../../../gpu/core/graph/frame.ts';
import { drawCall } from '../../../gpu/core/graph/recorder.ts';
// @ts-expect-error A constant that the shader does not have.
import { approach, largestFloat, largestHalf } from '../../../gpu/core/maths.wesl';
import radianceModule from '../../../gpu/core/radiance.wesl';
import presentShader from '../../../gpu/post/present.wesl';
import toneMapShader from '../../../gpu/post/tone-map.wesl';

declare const frame: Frame;
const [size, glow] = [[8, 8], null];
const pictureOut = frame.texture('picture', 'rgba8unorm');
const toneMapping = { exposure: 1, bloom: 0, curve: 0 };

const mapTones = computePipeline(toneMapShader, 'main');
// @ts-expect-error A misspelt entry point.
computePipeline(toneMapShader, 'mian');
// @ts-expect-error An override that the entry point does not use.
computePipeline(toneMapShader, 'main', { hasWater: true });

frame.dispatch(mapTones, size, { toneMapping, glow, pictureOut });
// @ts-expect-error A misspelt binding.
frame.dispatch(mapTones, size, { toneMapping, glow, pictureOut, pictureOutt: pictureOut });
// @ts-expect-error A binding that is left out.
frame.dispatch(mapTones, size, { toneMapping, glow });
// @ts-expect-error A misspelt member of a struct.
frame.dispatch(mapTones, size, { toneMapping: { exposur: 1, bloom: 0, curve: 0 }, glow, pictureOut });
// @ts-expect-error A vector for a scalar.
frame.dispatch(mapTones, size, { toneMapping: { ...toneMapping, bloom: [0, 0] }, glow, pictureOut });
// @ts-expect-error A storage texture of another format.
frame.dispatch(mapTones, size, { toneMapping, glow, pictureOut: frame.radiance });
// @ts-expect-error A texture of integers for one of floats.
frame.dispatch(mapTones, size, { toneMapping, glow: frame.texture('ids', 'r32uint'), pictureOut });

const present = renderPipeline(presentShader, { vertex: 'cover', fragment: 'copy' }, {});
drawCall(present, { viewport: { corner: [0, 0] }, picture: pictureOut }, () => undefined);
// @ts-expect-error A misspelt member, in a draw.
drawCall(present, { viewport: { conrer: [0, 0] }, picture: pictureOut }, () => undefined);

frame.provide(radianceModule, { sceneRadiance: frame.radiance });
// @ts-expect-error A misspelt resource of a module.
frame.provide(radianceModule, { radiance: frame.radiance });

approach(largestHalf, largestFloat);
// @ts-expect-error A formula that is given too little.
approach(1);
