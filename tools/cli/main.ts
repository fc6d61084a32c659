#!/usr/bin/env node
import { parentPort, workerData } from 'node:worker_threads';
import { Command, CommanderError, Option } from 'commander';
import { RepriseError } from 'reprise';
import { description, version } from '../../package.json';
import { acceleratorModes } from '../scene/stepper.ts';
import {
  parseCount,
  parseFrameRate,
  parsePort,
  parseSeconds,
  parseSetting,
  parseSize,
  pathEndingIn,
  repeated,
  settingsHelp,
} from './arguments.ts';
import { bake } from './bake.ts';
import { clip } from './clip.ts';
import { diff } from './diff.ts';
import { effectEnding, importEffect } from './import.ts';
import { info } from './info.ts';
import { checkRecording } from './outputs.ts';
import { render } from './render.ts';
import { exitCodes, type Report } from './report.ts';
import { type RunOptions, run } from './run.ts';
import { schema } from './schema.ts';
import { parseShard } from './shard.ts';
import { type VerifyOptions, verify, verifyFile } from './verify.ts';
import { videoEndings } from './video.ts';
import { defaultPort, view } from './view.ts';

const fileHelp = 'a scene, alone or in a .zip; a .replay; an .effect.json; or a .glb or .gltf model';
const wantsJson = process.argv.includes('--json');

const acceleratorOption = new Option(
  '--accelerator <mode>',
  'step flowing water on a GPU; auto does where that is faster',
)
  .choices(acceleratorModes)
  .default('auto');

const keyframeOption = new Option('--keyframe-interval <ticks>', 'between its keyframes (default: 150)').argParser(
  parseCount,
);
const hashOption = new Option('--hash-interval <ticks>', 'between its hashes (default: 1)').argParser(parseCount);

const program = new Command('reprise')
  .description(description)
  .version(version)
  .option('--json', 'print one JSON object')
  .configureHelp({ showGlobalOptions: true })
  .showHelpAfterError('(--help shows how to use it)')
  .addHelpText('after', '\nThe exit code is 0 for success, 1 for a failed check and 2 for bad input.')
  .exitOverride();

/** `usage` is the command's name and its files. The action gets those, and then the options. */
function command(usage: string, action: (...given: never[]) => Promise<Report>, help = fileHelp): Command {
  const [name, ...files] = usage.split(' ');
  const made = program.command(name).action(async (...given) => {
    const { data, text, exitCode } = await action(...(given as never[]));
    console.log(wantsJson ? JSON.stringify(data) : text);
    process.exitCode = exitCode;
  });
  for (const file of files) made.argument(file, help);
  if (help !== fileHelp) return made;
  if (!['view', 'schema'].includes(name))
    made.option(
      '--segment <number>',
      "which of a replay's segments, from 1 (default: the last; verify checks all)",
      parseCount,
    );
  return made.option('--module <file.js>', "a game's components and systems; may be repeated", repeated);
}

command('view [file]', view)
  .description('serve the viewer and editor on this machine')
  .option('--new', 'first make the file, as an empty scene')
  .option('--port <number>', `where to serve it (default: ${defaultPort}, or any free port)`, parsePort);

command('run <file>', async (file: string, options: RunOptions) => {
  await checkRecording(file, options);
  return run(file, options);
})
  .description('simulate, and print the hash of the state')
  .addOption(acceleratorOption)
  .option('--time <seconds>', "how far to simulate (default: the scene's duration)", parseSeconds)
  .option('--record <out.replay>', 'write the run as a replay, as it goes', pathEndingIn('.replay'))
  .addOption(keyframeOption)
  .addOption(hashOption);

command('clip <file>', clip)
  .description('write a part of a replay, or of a scene, as a replay of its own')
  .requiredOption('--out <clip.replay>', 'where to write', pathEndingIn('.replay'))
  .option('--from <seconds>', 'its start (default: that of the file)', parseSeconds)
  .option('--to <seconds>', 'its end (default: that of the file)', parseSeconds)
  .addOption(acceleratorOption)
  .addOption(keyframeOption)
  .addOption(hashOption);

command('render <file>', render)
  .description('draw one frame, a numbered sequence or a video')
  .requiredOption(
    '--out <file>',
    `a .png, where %04d takes a frame's number, or a video: ${videoEndings.join(', ')}`,
    pathEndingIn('.png', ...videoEndings),
  )
  .addOption(
    new Option('--time <seconds>', 'the moment of one frame (default: 0)')
      .argParser(parseSeconds)
      .conflicts(['from', 'to', 'fps', 'shard']),
  )
  .option('--from <seconds>', 'the first frame of a sequence (default: 0)', parseSeconds)
  .option('--to <seconds>', "its end, which is not drawn (default: the scene's duration)", parseSeconds)
  .option('--fps <rate>', 'its frames a second (default: 30)', parseFrameRate)
  .option('--shard <i/n>', 'draw only the i-th of n shares of it', parseShard)
  .addOption(new Option('--size <WxH>', 'in pixels').argParser(parseSize).default(parseSize('1280x720'), '1280x720'))
  .addOption(acceleratorOption)
  .option('--camera <name>', 'a camera entity (default: "main", the first, or a view of everything)')
  .option('--set <name=value>', 'a renderer setting; may be repeated', parseSetting)
  .addHelpText('after', settingsHelp);

command('verify <files...>', (files: string[], options: VerifyOptions) =>
  verify(files, options, new URL(import.meta.url)),
)
  .description('simulate again, rewind every tick, and name the first difference')
  .option('--time <seconds>', 'how far to check (default: to the end)', parseSeconds)
  .option('--quick', 'run each tick once, with no rewinds')
  .option('--jobs <count>', 'files to check at once (default: one for each core)', parseCount)
  .option('--shard <i/n>', 'check only the i-th of n shares', parseShard);

command('diff <a> <b>', diff)
  .description('find the first tick, entity and field at which two runs part')
  .option('--time <seconds>', 'how far to compare (default: to the end of the shorter)', parseSeconds);

command('info <file>', info)
  .description('list entities, assets, and the triangles and bounds of each mesh')
  .option('--time <seconds>', 'the moment to describe (default: 0)', parseSeconds);

command('bake <model>', bake, 'a .glb or .gltf model')
  .description("store a model's distance fields with it, so that loading need not make them")
  .requiredOption('--out <file.glb>', 'where to write; it may be the model itself')
  .option('--resolution <voxels>', "along a mesh's longest side (default: 64)", parseCount);

command('import <file>', importEffect, 'a JSON file of three.quarks')
  .description('turn particle systems into an effect, and name what could not be carried over')
  .requiredOption('--out <file.effect.json>', 'where to write; its images go beside it', pathEndingIn(effectEnding));

command('schema', schema)
  .description("write a JSON Schema of scenes for editors, with a game's components")
  .addOption(new Option('--effect', 'write that of effect files').conflicts('module'))
  .requiredOption('--out <file.json>', 'where to write', pathEndingIn('.json'));

// A reader such as `head` may close the pipe once it has what it wants.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

async function main(): Promise<void> {
  // The threads of `verify` run this same file.
  if (parentPort) parentPort.postMessage(await verifyFile(workerData));
  else await program.parseAsync();
}

main().catch((error) => {
  // Commander has printed its own message, and ends --help this way too. A game's own error needs its stack.
  if (!(error instanceof CommanderError))
    console.error(error instanceof RepriseError ? `error: ${error.message}` : error);
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : exitCodes.badInput;
  const message = error instanceof Error ? error.message.replace(/^error: /, '') : String(error);
  if (wantsJson && process.exitCode) console.log(JSON.stringify({ error: message }));
});
