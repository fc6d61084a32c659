// Bundled, this runs in the browser under test. It draws the work that its server gives, and posts back what it saw.
import { createSnapshot } from 'reprise';
import { createRenderer } from 'reprise/gpu';

async function work() {
  const { entities, camera, size, settings } = await (await fetch('/work')).json();
  const canvas = Object.assign(document.body.appendChild(document.createElement('canvas')), size);
  const renderer = await createRenderer({ canvas, ...settings });
  const { data } = await renderer.capture(createSnapshot({ time: 0, entities }), camera);

  // The manual's loop, on a picture that is small enough for a software driver to keep up with.
  renderer.resize(8, 8);
  renderer.configure({ shadows: false, bloom: 0 });
  const empty = createSnapshot({ time: 0, entities: [{ sky: { kind: 'uniform' } }] });
  const loop = { offered: 0, drawn: 0, time: 0 };
  const { queue } = renderer.device;
  const submit = queue.submit.bind(queue);
  for (let frame = -120; frame < 240; frame++) {
    await new Promise(requestAnimationFrame);
    if (frame === 0) {
      loop.time = -performance.now();
      queue.submit = (commands) => {
        loop.drawn++;
        return submit(commands);
      };
    }
    loop.offered += Number(frame >= 0);
    renderer.render(empty, camera);
  }
  loop.time += performance.now();
  await renderer.finish();
  return { engine: navigator.userAgent, picture: [...data], loop };
}

const result = await work().catch((error) => ({ failure: `${error}\n${error.stack}` }));
await fetch('/result', { method: 'POST', body: JSON.stringify(result) });
