import { once } from 'node:events';
import { readdir, readFile } from 'node:fs/promises';
import { createServer, type IncomingMessage, type Server } from 'node:http';
import { extname, join, relative, sep } from 'node:path';
import { RepriseError } from 'reprise';
import type { ViewerFiles } from './viewer-files.ts';

interface Reply {
  readonly status: number;
  readonly type: string;
  readonly body: string | Uint8Array;
}

export const loopback = '127.0.0.1';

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

/** A server for the viewer in `pageFolder`. It gives out those pages and `files`, and nothing else. */
export async function createViewerServer(pageFolder: string, files: ViewerFiles): Promise<Server> {
  const pages = await readPages(pageFolder);

  async function replyTo({ method, headers, url }: IncomingMessage): Promise<Reply | undefined> {
    // Another site can point its own name at this address, but the browser still sends that name.
    if (!/^(localhost|127\.0\.0\.1)(:\d+)?$/i.test(headers.host ?? ''))
      return refusal(403, `The viewer answers only to localhost and ${loopback}`);
    if (method !== 'GET' && method !== 'HEAD') return refusal(405, 'The viewer only reads');
    const { pathname, searchParams } = new URL(`http://${loopback}${url}`);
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
