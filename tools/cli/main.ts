#!/usr/bin/env node
import { Command, CommanderError, Option } from 'commander';
import { RepriseError } from 'reprise';
import { description, version } from '../../package.json';
import {
  parseFrameRate,
  parsePngPath,
  parsePort,
  parseSeconds,
  parseSetting,
  parseSize,
  settingsHelp,
} from './arguments.ts';
import { info } from './info.ts';
import { render } from './render.ts';
import type { Report } from './report.ts';
import { run } from './run.ts';
import { usualPort, view } from './view.ts';

const badInput = 2;
const fileHelp = 'a scene file, or a .glb or .gltf model';
const wantsJson = process.argv.includes('--json');

const program = new Command('reprise')
  .description(description)
  .version(version)
  .option('--json', 'print one JSON object')
  .configureHelp({ showGlobalOptions: true })
  .showHelpAfterError('(--help shows how to use it)')
  .addHelpText('after', '\nThe exit code is 0 for success, 1 for a failed check and 2 for bad input.')
  .exitOverride();

function command<File, Options>(usage: string, action: (file: File, options: Options) => Promise<Report>): Command {
  const [name, file] = usage.split(' ');
  return program
    .command(name)
    .argument(file, fileHelp)
    .action(async (given, options) => {
      const { data, text } = await action(given, options);
      console.log(wantsJson ? JSON.stringify(data) : text);
    });
}

command('view [file]', view)
  .description('serve the viewer on this machine')
  .option('--port <number>', `where to serve it (default: ${usualPort}, or any free port)`, parsePort);

command('run <file>', run)
  .description('simulate with no GPU, and print the hash of the state')
  .option('--time <seconds>', "how far to simulate (default: the scene's duration)", parseSeconds);

command('render <file>', render)
  .description('draw one frame, or a numbered sequence, as PNG')
  .requiredOption('--out <file.png>', 'where to write; in a sequence, %04d takes the number', parsePngPath)
  .addOption(
    new Option('--time <seconds>', 'the moment of one frame (default: 0)')
      .argParser(parseSeconds)
      .conflicts(['from', 'to', 'fps']),
  )
  .option('--from <seconds>', 'the first frame of a sequence (default: 0)', parseSeconds)
  .option('--to <seconds>', "its end, which is not drawn (default: the scene's duration)", parseSeconds)
  .option('--fps <rate>', 'its frames a second (default: 30)', parseFrameRate)
  .addOption(new Option('--size <WxH>', 'in pixels').argParser(parseSize).default(parseSize('1280x720'), '1280x720'))
  .option('--camera <name>', 'a camera entity (default: "main", the first, or a view of everything)')
  .option('--set <name=value>', 'a renderer setting; may be repeated', parseSetting)
  .addHelpText('after', settingsHelp);

command('info <file>', info)
  .description('list entities, assets, and the triangles and bounds of each mesh')
  .option('--time <seconds>', 'the moment to describe (default: 0)', parseSeconds);

// A reader such as `head` may close the pipe once it has what it wants.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

try {
  await program.parseAsync();
} catch (error) {
  if (!(error instanceof RepriseError || error instanceof CommanderError)) throw error;
  // Commander has printed its own message, and ends --help this way too.
  if (error instanceof RepriseError) console.error(`error: ${error.message}`);
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : badInput;
  if (wantsJson && process.exitCode) console.log(JSON.stringify({ error: error.message.replace(/^error: /, '') }));
}
