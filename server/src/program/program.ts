import { type ConfigIgnores, readIgnores } from '../config/ignores';
import { perNode } from '../text/once';
import type { Site, Source } from '../text/source';
import { tracked } from '../workspace/memo';
import type { Module } from '../workspace/modules';
import type { Workspace } from '../workspace/workspace';
import type { TypeDecl, Unit } from './form';
import type { Binding, Language } from './language';
import { type Notes, readNotes } from './notes';

/** The workspace's code in the common form. A file is parsed when it is first asked for. */
export class Program {
  readonly #units = new WeakMap<Source, Unit | Error>();
  readonly #refused = new Set<string>();
  readonly notes: (unit: Unit) => Notes;
  readonly configNotes: (source: Source) => ConfigIgnores;

  constructor(
    readonly workspace: Workspace,
    readonly languages: readonly Language[],
    ruleNames: readonly string[],
  ) {
    this.notes = perNode((unit: Unit) => readNotes(unit, ruleNames));
    this.configNotes = perNode((source: Source) => readIgnores(source, ruleNames));
  }

  languageOf(path: string): Language | undefined {
    return this.languages.find((language) => language.extensions.some((extension) => path.endsWith(extension)));
  }

  unit(path: string): Unit | undefined {
    const lowered = this.#lower(this.workspace.source(path));
    if (!(lowered instanceof Error)) return lowered;
    this.#refused.add(path);
    return undefined;
  }

  typeIn(path: string, name: string): TypeDecl | undefined {
    return this.unit(path)?.types.find((type) => type.name === name);
  }

  /** The unit that holds a site, if it lies in code. */
  unitAt({ source }: Site): Unit | undefined {
    const lowered = this.#lower(source);
    return lowered instanceof Error ? undefined : lowered;
  }

  /** The files asked for so far that still cannot be lowered. */
  refusals(): { path: string; error: Error }[] {
    return [...this.#refused].flatMap((path) => {
      const error = this.#lower(this.workspace.source(path));
      return error instanceof Error ? [{ path, error }] : [];
    });
  }

  moduleOf(path: string): Module {
    return this.workspace.modules.of(path, this.languageOf(path)?.ecosystem ?? 'jvm');
  }

  readonly #bindings = perNode((unit: Unit) =>
    tracked(
      (name: string): Binding =>
        this.languageOf(unit.source.path)?.resolveName(this, unit, name) ?? { kind: 'unknown' },
    ),
  );

  resolveName(unit: Unit, name: string): Binding {
    return this.#bindings(unit)(name);
  }

  readonly #modules = perNode((unit: Unit) =>
    tracked(
      (from: string): Binding =>
        this.languageOf(unit.source.path)?.resolveModule(this, unit, from) ?? { kind: 'unknown' },
    ),
  );

  resolveModule(unit: Unit, from: string): Binding {
    return this.#modules(unit)(from);
  }

  #lower(source: Source | undefined): Unit | Error | undefined {
    if (!source) return undefined;
    let lowered = this.#units.get(source);
    if (!lowered) {
      try {
        lowered = this.languageOf(source.path)?.lower(source);
      } catch (error) {
        lowered = error as Error;
      }
      if (lowered) this.#units.set(source, lowered);
    }
    return lowered;
  }
}
