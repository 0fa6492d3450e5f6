import { relaxed } from '../../config/keys';
import { perNode } from '../../text/once';
import { type Site, type Source, textOf } from '../../text/source';
import type { Module } from '../../workspace/modules';
import type { Workspace } from '../../workspace/workspace';
import { SETTINGS_FILES } from './files';

/** Whether the project itself reads a key. Each question is a text search, so ask only about a key under suspicion. */

const JVM_CODE = ['.java', '.kt', '.xml'];

export const escaped = (text: string): string => text.replace(/\W/g, '\\$&');

/** A file's text without the lines that are comments. */
export const liveText = perNode(({ text }: Source): string => text.replace(/^[ \t]*(\/\/|\/?\*|#).*/gm, ''));

/** The Spring keys and prefixes that a file's strings and placeholders name. */
const springKeysIn = perNode((source: Source): string[] =>
  Array.from(liveText(source).matchAll(/(?:"|\$\{)(spring\.kafka\b[\w.[\]-]*)/g), ([, key = '']) => relaxed(key)),
);

export class Readers {
  /** Without `modules`, any file of the workspace may read it. */
  constructor(
    private readonly workspace: Workspace,
    private readonly modules: readonly Module[] | undefined,
  ) {}

  static around(workspace: Workspace, module: Module): Readers {
    const all = [module, ...workspace.modules.dependents(module)].flatMap(workspace.modules.closure);
    return new Readers(workspace, all);
  }

  sources(word: string, extensions: readonly string[] = JVM_CODE): Source[] {
    const { workspace, modules } = this;
    return workspace.mentioning(word, { extensions, modules }).flatMap((path) => workspace.source(path) ?? []);
  }

  /** How often code matches a pattern, which is tried only in files that hold `word`. */
  count(word: string, pattern = new RegExp(escaped(word), 'g'), extensions?: readonly string[]): number {
    return this.sources(word, extensions).reduce((sum, each) => sum + (liveText(each).match(pattern)?.length ?? 0), 0);
  }

  /** By its name, or by a prefix to which a class of the project's is bound. */
  readsSpringKey(key: string): boolean {
    const name = relaxed(key);
    const sources = [...this.sources('spring.kafka'), ...this.sources('${spring.kafka', SETTINGS_FILES.extensions)];
    return sources.flatMap(springKeysIn).some((read) => `${name}.`.startsWith(`${read}.`));
  }

  /** A key of a map or a plain file, which is spelled at `keySite`. */
  readsKey(key: string, keySite: Site): boolean {
    const { source, start } = keySite;
    const literal = escaped(key);
    const placeholder = new RegExp(`\\$\\{([\\w.-]*\\.)?${literal}[:}]`, 'g');
    if (this.count(key, placeholder, [...JVM_CODE, ...SETTINGS_FILES.extensions]) > 0) return true;
    const declared = /\b(\w+)\s*=\s*$/.exec(source.text.slice(source.lineAt(start).start, start))?.[1];
    if (declared && textOf(keySite).startsWith('"'))
      return (
        this.count(declared, new RegExp(`\\b(get\\w*|containsKey|remove)\\(\\s*(\\w+\\.)*${declared}\\b`, 'g')) > 0
      );
    const written = new RegExp(`\\b(put\\w*|setProperty|entry)\\(\\s*"${literal}"`, 'g');
    const isOwnUnmatched = textOf(keySite).startsWith('"') && !textOf(source.lineAt(start)).match(written);
    return this.count(key, new RegExp(`"${literal}"`, 'g')) > this.count(key, written) + Number(isOwnUnmatched);
  }
}
