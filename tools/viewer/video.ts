import {
  BufferTarget,
  getFirstEncodableVideoCodec,
  Mp4OutputFormat,
  Output,
  QUALITY_HIGH,
  VideoSample,
  VideoSampleSource,
} from 'mediabunny';

export interface VideoFormat {
  readonly width: number;
  readonly height: number;
  /** Frames a second. */
  readonly rate: number;
}

/** Encodes frames of RGBA as an MP4, with the most widely played codec that this browser has. */
export async function encodeVideo(
  frames: AsyncIterable<Uint8Array>,
  { width, height, rate }: VideoFormat,
): Promise<Blob> {
  const codec = await getFirstEncodableVideoCodec(['avc', 'vp9', 'av1'], { width, height });
  if (!codec) throw new Error(`This browser cannot encode video of ${width} × ${height}. "reprise render" can.`);
  const output = new Output({ format: new Mp4OutputFormat({ fastStart: 'in-memory' }), target: new BufferTarget() });
  const source = new VideoSampleSource({ codec, bitrate: QUALITY_HIGH });
  output.addVideoTrack(source, { frameRate: rate });
  await output.start();
  let count = 0;
  try {
    for await (const pixels of frames) {
      const timing = { timestamp: count++ / rate, duration: 1 / rate };
      const sample = new VideoSample(pixels, { format: 'RGBX', codedWidth: width, codedHeight: height, ...timing });
      await source.add(sample).finally(() => sample.close());
    }
  } catch (error) {
    await output.cancel();
    throw error;
  }
  await output.finalize();
  return new Blob([output.target.buffer as ArrayBuffer], { type: 'video/mp4' });
}
