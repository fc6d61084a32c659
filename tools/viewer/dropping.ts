import { attempt, element } from './page.ts';
import type { DroppedFile } from './protocol.ts';

/** More than this is a whole project or disk, dropped by mistake. */
const maxFiles = 10_000;

async function gather(entry: FileSystemEntry, files: DroppedFile[]): Promise<void> {
  if (files.length >= maxFiles) throw new Error(`That is more than ${maxFiles} files. Drop a smaller folder.`);
  if (entry.isFile) {
    const content = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    files.push({ path: entry.fullPath.slice(1), content });
    return;
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const read = (): Promise<FileSystemEntry[]> => new Promise((resolve, reject) => reader.readEntries(resolve, reject));
  for (let batch = await read(); batch.length; batch = await read())
    for (const child of batch) if (!child.name.startsWith('.')) await gather(child, files);
}

const asDropped = (content: File): DroppedFile => ({ path: content.name, content });

async function filesOf({ items }: DataTransfer): Promise<DroppedFile[]> {
  // The browser lets the items be read only until the first `await`.
  const given = Array.from(items, (item) => ({ entry: item.webkitGetAsEntry(), file: item.getAsFile() }));
  const files: DroppedFile[] = [];
  for (const { entry, file } of given) {
    if (entry?.isDirectory) await gather(entry, files);
    else if (file) files.push(asDropped(file));
  }
  return files;
}

/** Calls `take` with the files that are dropped on the page, and the drop's event. */
export function watchDrops(take: (files: DroppedFile[], place: MouseEvent) => unknown): void {
  const target = element('drop-target');
  const onFiles = (type: 'dragenter' | 'dragover' | 'drop', then: (event: DragEvent) => void): void =>
    addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      target.hidden = type === 'drop';
      then(event);
    });
  for (const type of ['dragenter', 'dragover'] as const) onFiles(type, () => undefined);
  onFiles('drop', (event) => attempt(async () => take(await filesOf(event.dataTransfer as DataTransfer), event)));
  target.addEventListener('dragleave', () => {
    target.hidden = true;
  });
}

/** Has the user pick files in the system's dialog. There are none if they cancel. */
export function pickFiles(): Promise<DroppedFile[]> {
  const input = element<HTMLInputElement>('files');
  input.value = '';
  input.click();
  return new Promise((resolve) => {
    input.onchange = input.oncancel = () => resolve(Array.from(input.files ?? [], asDropped));
  });
}
