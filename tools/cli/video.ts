import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdir } from 'node:fs/promises';
import { dirname, extname, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { RepriseError } from 'reprise';
import { refuseFile } from '../node/file-error.ts';
import type { Size } from './arguments.ts';

/** Without these ffmpeg converts with BT.601's matrix and says nothing, and players then shift the colours. */
const tagged =
  '-vf scale=out_color_matrix=bt709 -pix_fmt yuv420p -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1';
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

/** Encodes RGBA frames with the `ffmpeg` on the PATH. None is asked for until it has started. */
export async function writeVideo(
  path: string,
  { width, height }: Size,
  fps: number,
  frames: AsyncIterable<Uint8Array>,
): Promise<void> {
  const encoding = encodingOf(path) as string;
  checkVideoSize(path, { width, height });
  await mkdir(dirname(path), { recursive: true }).catch(refuseFile('write', path));
  const input = `-v error -y -f rawvideo -pix_fmt rgba -s ${width}x${height} -r ${fps} -i pipe:0`;
  // The prefix keeps a name from being read as an option or a protocol.
  const ffmpeg = spawn('ffmpeg', [...`${input} ${encoding}`.split(' '), `file:${resolve(path)}`], {
    stdio: ['pipe', 'ignore', 'pipe'],
  });
  await once(ffmpeg, 'spawn').catch((cause) => {
    throw new RepriseError('a video needs ffmpeg on the PATH; install it, or write PNGs', { cause });
  });
  const ended = Promise.all([once(ffmpeg, 'close'), text(ffmpeg.stderr)]);
  const failure = await pipeline(frames, ffmpeg.stdin).catch((error: Error) => error);
  const [[code], complaint] = await ended;
  if (code !== 0 && !(failure instanceof RepriseError))
    throw new RepriseError(`ffmpeg could not write ${path}: ${complaint.trim()}`);
  if (failure) throw failure;
}
