import type { Host } from '../../server/src/workspace/host';
import { isToolPath } from '../../server/src/workspace/kinds';
import { baseName, pathBelow } from '../../server/src/workspace/paths';

/** Files by absolute path. It knows nothing of ignore files and build output. */
export class MemoryHost implements Host {
  constructor(public files: Map<string, string>) {}

  list(root: string, wanted: (name: string) => boolean): string[] {
    return [...this.files.keys()].filter((path) => this.lists(root, path) && wanted(baseName(path)));
  }

  lists(root: string, path: string): boolean {
    const relative = pathBelow(root, path);
    return this.files.has(path) && relative !== undefined && !isToolPath(relative);
  }

  hasMark(path: string): boolean {
    return this.files.get(path)?.startsWith('\uFEFF') ?? false;
  }

  read(path: string): string {
    const text = this.files.get(path);
    if (text === undefined) throw new Error('it does not exist');
    return text.replace(/^\uFEFF/, '');
  }
}
