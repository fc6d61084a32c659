import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { extname } from 'node:path';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { RepriseError } from 'reprise';
import { replaceFile } from '../node/write-file.ts';
import type { Size } from './arguments.ts';

/**
 * Without this ffmpeg converts with BT.601's matrix and says nothing, and players then shift the colours. The tags are
 * set on the frames, since newer versions of ffmpeg take them from there and ignore the options for the output.
 */
const tagged = [
  '-vf scale=out_color_matrix=bt709:out_range=tv',
  'format=yuv420p',
  'setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1:range=tv',
].join();
const h264 = `-c:v libx264 -crf 16 ${tagged}`;

const encodings: Readonly<Record<string, string>> = {
  '.mp4': `${h264} -movflags +faststart`,
  '.mov': h264,
  '.mkv': h264,
  '.webm': `-c:v libvpx-vp9 -crf 24 -b:v 0 ${tagged}`,
  '.gif': '-vf split[a][b];[a]palettegen[p];[b][p]paletteuse',
};

export const videoEndings = Object.keys(encodings);

function encodingOf(path: string): string | undefined {
  return encodings[extname(path).toLowerCase()];
}

export function isVideo(path: string): boolean {
  return encodingOf(path) !== undefined;
}

export function checkVideoSize(path: string, { width, height }: Size): void {
  if (encodingOf(path)?.includes(tagged) && (width % 2 || height % 2))
    throw new RepriseError(`--size is ${width}x${height}; a video's sides must be even`);
}

/** Until the returned function is called, Ctrl+C or a request to end the process runs `cleanUp` first. */
function onInterruption(cleanUp: () => void): () => void {
  const signals = ['SIGINT', 'SIGTERM'] as const;
  const stopListening = (): void => {
    for (const signal of signals) process.off(signal, end);
  };
  const end = (signal: NodeJS.Signals): void => {
    stopListening();
    try {
      cleanUp();
    } finally {
      process.kill(process.pid, signal);
    }
  };
  for (const signal of signals) process.on(signal, end);
  return stopListening;
}

/** Encodes RGBA frames with the `ffmpeg` on the PATH. None is asked for until it has started. */
export async function writeVideo(
  path: string,
  { width, height }: Size,
  fps: number,
  frames: AsyncIterable<Uint8Array>,
): Promise<void> {
  checkVideoSize(path, { width, height });
  const input = `-v error -y -f rawvideo -pix_fmt rgba -s ${width}x${height} -r ${fps} -i pipe:0`;
  await replaceFile(path, async (temporary) => {
    // The prefix keeps a name from being read as an option or a protocol.
    const parameters = [...`${input} ${encodingOf(path)}`.split(' '), `file:${temporary}`];
    const ffmpeg = spawn('ffmpeg', parameters, { stdio: ['pipe', 'ignore', 'pipe'] });
    await once(ffmpeg, 'spawn').catch((cause) => {
      throw new RepriseError('a video needs ffmpeg on the PATH; install it, or write PNGs', { cause });
    });
    const stopListening = onInterruption(() => {
      ffmpeg.kill('SIGKILL');
      rmSync(temporary, { force: true, maxRetries: 5 });
    });
    const ended = Promise.all([once(ffmpeg, 'close'), text(ffmpeg.stderr)]).finally(stopListening);
    const failure = await pipeline(frames, ffmpeg.stdin).catch((error: Error) => error);
    const [[code], complaint] = await ended;
    if (code !== 0 && !(failure instanceof RepriseError))
      throw new RepriseError(`ffmpeg could not write ${path}: ${complaint.trim()}`);
    if (failure) throw failure;
  });
}
