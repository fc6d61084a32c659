import { baseName } from '../file-kinds.ts';
import type { Draft, Saved, Written } from '../protocol.ts';
import { type Upload, uploadFiles } from '../server.ts';
import { needsNotice, zipScene } from './scene-archive.ts';
import type { SceneDocument } from './scene-document.ts';
import { blobOf, pathOf, urlOf } from './scene-files.ts';

async function hashOf(bytes: Uint8Array): Promise<string> {
  const digest = await crypto.subtle.digest('SHA-256', bytes as Uint8Array<ArrayBuffer>);
  return Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, '0')).join('');
}

/** Saves drafts of one scene. Each is first loaded from its text, so that what is saved is known to open. */
export class SceneSaver {
  /** The hash of each file that has been written to the server, by URL. */
  readonly #written = new Map<string, string>();

  constructor(private readonly document: SceneDocument) {}

  async download(draft: Draft, withFiles: boolean): Promise<Saved> {
    const { loader, file } = this.document;
    const used = await loader.filesOf(draft);
    if (withFiles) return { content: blobOf(zipScene(draft.text, file.files.base, used)), notices: [], losses: [] };
    const lost = Object.keys(draft.files).filter((path) => used.has(urlOf(path, file.files.base).href));
    return {
      content: new Blob([draft.text]),
      notices: needsNotice(used),
      losses: lost.length ? [`It does not hold ${lost.join(', ')}. Save the scene with its files.`] : [],
    };
  }

  /** Has the server write those of the scene's files that differ from what it last had. The scene itself comes last. */
  async saveBack(draft: Draft): Promise<Written> {
    const { loader, file } = this.document;
    const { name, url: sceneUrl } = file.served ?? {};
    const edited = Object.keys(draft.files).map((path) => urlOf(path, file.files.base).href);
    const used = await loader.filesOf(draft);
    const encode = (text: string): Uint8Array => new TextEncoder().encode(text);
    const candidates = [...used].filter(([url]) => edited.includes(url) || this.#written.has(url));
    if (sceneUrl) candidates.push([sceneUrl, encode(draft.text)]);
    const uploads: (Upload & { hash: string })[] = [];
    for (const [url, bytes] of candidates) {
      const opened = url === sceneUrl ? encode(file.text as string) : file.files.kept(url);
      const [hash, replaces] = [await hashOf(bytes), this.#written.get(url) ?? (opened ? await hashOf(opened) : '')];
      if (hash !== replaces) uploads.push({ url, content: blobOf(bytes), replaces, hash });
    }
    if (uploads.length === 0) return { names: [] };
    const { revision } = await uploadFiles(name as string, uploads);
    for (const { url, hash } of uploads) this.#written.set(url, hash);
    return { names: uploads.map(({ url }) => baseName(pathOf(new URL(url)))), revision };
  }
}
