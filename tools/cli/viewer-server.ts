import { once } from 'node:events';
import { readdir, readFile } from 'node:fs/promises';
import { createServer, type IncomingMessage, type Server } from 'node:http';
import { extname, join, relative, sep } from 'node:path';
import { Readable } from 'node:stream';
import { fileURLToPath } from 'node:url';
import { RepriseError } from 'reprise';
import type { ViewerFiles } from './viewer-files.ts';
import type { FileToWrite } from './viewer-saving.ts';

interface Reply {
  readonly status: number;
  readonly type: string;
  readonly body: string | Uint8Array;
}

export const loopback = '127.0.0.1';

/** The most that one save may send, in bytes. */
const largestSave = 2 * 1024 ** 3;

const pageTypes: Readonly<Record<string, string>> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
};

const refusal = (status: number, body: string): Reply => ({ status, type: 'text/plain; charset=utf-8', body });
const found = (type: string, body: Reply['body'] | undefined): Reply | undefined =>
  body === undefined ? undefined : { status: 200, type, body };
const json = (value: unknown): Reply | undefined => found('application/json', JSON.stringify(value));
const bytes = (body: Uint8Array | undefined): Reply | undefined => found('application/octet-stream', body);

async function readPages(folder: string): Promise<Map<string, Reply>> {
  const pages = new Map<string, Reply>();
  for (const entry of await readdir(folder, { recursive: true, withFileTypes: true })) {
    const [file, type] = [join(entry.parentPath, entry.name), pageTypes[extname(entry.name)]];
    const path = `/${relative(folder, file).replaceAll(sep, '/')}`.replace(/index\.html$/, '');
    if (type) pages.set(path, { status: 200, type, body: await readFile(file) });
  }
  return pages;
}

/** The files in a form that has a `url`, a `replaces` and a `content` for each. */
async function readUploads(request: IncomingMessage): Promise<FileToWrite[]> {
  try {
    const headers = { 'Content-Type': request.headers['content-type'] ?? '' };
    const form = await new Response(Readable.toWeb(request) as ReadableStream, { headers }).formData();
    const [urls, replaced, contents] = ['url', 'replaces', 'content'].map((key) => form.getAll(key));
    const read = async (url: unknown, at: number): Promise<FileToWrite> => ({
      path: fileURLToPath(`${url}`),
      replaces: `${replaced[at]}`,
      bytes: new Uint8Array(await (contents[at] as Blob).arrayBuffer()),
    });
    return await Promise.all(urls.map(read));
  } catch (cause) {
    throw new RepriseError(`that is not a list of files to save: ${(cause as Error).message}`, { cause });
  }
}

/** A server for the viewer in `pageFolder`. It gives out those pages and `files`, writes to `files`, and no more. */
export async function createViewerServer(pageFolder: string, files: ViewerFiles): Promise<Server> {
  const pages = await readPages(pageFolder);

  async function replyToWrite(request: IncomingMessage, { pathname, searchParams }: URL): Promise<Reply | undefined> {
    const { origin, host, 'content-length': length } = request.headers;
    // Any page may send a form here, but the browser says which one did.
    if (origin !== `http://${host}`) return refusal(403, 'The viewer writes only for its own page');
    if (!(Number(length) < largestSave)) return refusal(413, 'A save must give its length, and be under 2 GiB');
    if (pathname === '/create') return json(await files.create(searchParams.get('name') ?? ''));
    return json(await files.save(searchParams.get('scene') ?? '', await readUploads(request)));
  }

  async function replyTo(request: IncomingMessage): Promise<Reply | undefined> {
    const { method, headers, url } = request;
    // Another site can point its own name at this address, but the browser still sends that name.
    if (!/^(localhost|127\.0\.0\.1)(:\d+)?$/i.test(headers.host ?? ''))
      return refusal(403, `The viewer answers only to localhost and ${loopback}`);
    const address = new URL(`http://${loopback}${url}`);
    const { pathname, searchParams } = address;
    if (method === 'POST' && ['/save', '/create'].includes(pathname)) return replyToWrite(request, address);
    if (method !== 'GET' && method !== 'HEAD') return refusal(405, 'That can only be read');
    const given = (key: string): string => searchParams.get(key) ?? '';
    switch (pathname) {
      case '/scenes':
        return json(files.list(given('open')));
      case '/scene':
        return json(await files.scene(given('name')));
      case '/replay':
        return bytes(await files.replay(given('name')));
      case '/asset':
        return bytes(files.asset(given('scene'), given('url')));
      case '/modules':
        return json(await files.modules());
      case '/module':
        return found(
          given('file').endsWith('.json') ? 'application/json' : pageTypes['.js'],
          files.module(given('file')),
        );
      default:
        return pages.get(pathname);
    }
  }

  return createServer(async (request, response) => {
    const reply = await replyTo(request).catch((error: Error) =>
      refusal(error instanceof RepriseError ? 422 : 500, error.message),
    );
    const { status, type, body } = reply ?? refusal(404, 'The viewer has no such page, scene or asset');
    response.writeHead(status, {
      'Content-Type': type,
      'Cache-Control': 'no-store',
      'X-Content-Type-Options': 'nosniff',
      'Cross-Origin-Resource-Policy': 'same-origin',
    });
    response.end(body);
  });
}

/** Listens on the first of `ports` that it can have; 0 is any free one. */
export async function listen(server: Server, [port, ...others]: readonly number[]): Promise<void> {
  try {
    await once(server.listen(port, loopback), 'listening');
  } catch (cause) {
    if (others.length) return listen(server, others);
    throw new RepriseError(`cannot serve on port ${port}: ${(cause as Error).message}`, { cause });
  }
}
