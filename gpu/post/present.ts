import { renderPipeline } from '../core/device/pipelines.ts';
import { definePass } from '../core/graph/pass.ts';
import { drawCall } from '../core/graph/recorder.ts';
import { canvasTarget, finishedPicture } from './feature.ts';
import presentShader from './present.wesl';

const copy = renderPipeline(presentShader, { vertex: 'cover', fragment: 'copy' }, ({ canvasFormat }) => ({
  colorFormat: canvasFormat,
}));

export const present = definePass({
  name: 'present',
  pipelines: [copy],
  run(frame) {
    const target = frame.get(canvasTarget);
    if (!target) return;
    const { view, corner } = target;
    const picture = frame.get(finishedPicture);
    const [width, height] = picture.shape.size;
    const call = drawCall(copy, { viewport: { corner }, picture }, (pass) => {
      pass.setScissorRect(corner[0], corner[1], width, height);
      pass.draw(3);
    });
    frame.render({ color: view }, [call]);
  },
});
