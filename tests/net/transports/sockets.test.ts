import { once } from 'node:events';
import { build } from 'esbuild';
import { chromium } from 'playwright-core';
import { dataChannelTransport, sessionLimits, webSocketTransport } from 'reprise/net';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { WebSocket, WebSocketServer } from 'ws';
import { pageOptions } from '../../../tools/build/bundle.ts';
import { serveFolder } from '../../../tools/build/site.ts';
import { findChromiums } from '../../../tools/node/chromium.ts';
import { temporaryFolder } from '../../tools/folders.ts';
import { agreement, playPair } from './real-time.ts';

async function listen() {
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0, maxPayload: sessionLimits.packetBytes });
  await once(server, 'listening');
  onTestFinished(() => server.close());
  return { server, url: `ws://127.0.0.1:${server.address().port}` };
}

test('`ws` carries a match beside text of the game, and a guest whose socket breaks comes back', async () => {
  const { server, url } = await listen();
  const result = await playPair(
    (host) => {
      server.on('connection', (socket) => {
        host.accept(webSocketTransport(socket));
        socket.send('a greeting');
      });
      return () => webSocketTransport(new WebSocket(url));
    },
    [() => [...server.clients][0].terminate()],
  );
  expect(result).toEqual(agreement(result));
});

test('what is no socket is refused', () => {
  expect(() => webSocketTransport('ws://localhost')).toThrow('it must be a WebSocket');
  expect(() => dataChannelTransport({ readyState: 1 })).toThrow('it must be an RTCDataChannel');
});

describe('in Chromium', () => {
  const folder = temporaryFolder();
  let [browser, page, site] = [];

  beforeAll(async () => {
    await build({ ...pageOptions, minify: false, entryPoints: ['tests/net/transports/page.ts'], outdir: folder.path });
    folder.write('index.html', '<!doctype html><meta charset="utf-8"><script type="module" src="page.js"></script>');
    site = await serveFolder(folder.path);
    // Chromium leaves loopback out of WebRTC, and hides addresses behind multicast names, unless it is told otherwise.
    const args = [
      '--disable-gpu',
      '--allow-loopback-in-peer-connection',
      '--disable-features=WebRtcHideLocalIpsWithMdns',
    ];
    browser = await chromium.launch({ executablePath: findChromiums()[0], args });
    // Only a page that may use a microphone is told of every network interface.
    page = await (await browser.newContext({ permissions: ['microphone', 'camera'] })).newPage();
    await page.goto(site.url, { timeout: 0 });
  });
  afterAll(() => Promise.all([browser?.close(), site?.stop()]));

  test('an unreliable WebRTC data channel carries a match', async () => {
    const { result, addresses } = await page.evaluate('playOverWebRtc()');
    expect(result).toEqual(agreement(result));
    expect(addresses).toContain('127.0.0.1');
  });

  test('a WebSocket carries a match', async () => {
    const { server, url } = await listen();
    server.on('connection', (socket) =>
      socket.on('message', (bytes) => {
        for (const other of server.clients) if (other !== socket) other.send(bytes);
      }),
    );
    const result = await page.evaluate(`playOverWebSocket('${url}')`);
    expect(result).toEqual(agreement(result));
  });
});
