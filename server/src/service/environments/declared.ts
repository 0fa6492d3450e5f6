import { posix } from 'node:path';
import picomatch from 'picomatch';
import { quote } from '../../config/advice';
import { dotEnvOf } from '../../config/deployments/dotenv';
import { objectsIn, podOf } from '../../config/deployments/kubernetes-objects';
import { partsOf } from '../../config/deployments/part';
import { isEnvFile } from '../../config/deployments/sketch';
import type { EnvironmentFile } from '../../config/project-settings';
import { faultOfGlob } from '../../text/glob';
import { groupBy } from '../../text/group';
import { lazily } from '../../text/once';
import type { Mistake, Source } from '../../text/source';
import type { NamedFiles } from '../../workspace/named-files';
import { pathBelow, withoutEndSlash } from '../../workspace/paths';
import { type Environment, FileSet, sketchIn } from './environment';

/** The environments that pollwise.yaml names. */

/** Past so many files, only those that look like templates are parsed for mistakes that no service has met. */
const MAX_PROOFREAD = 40;
const RENDER = 'Name the rendered output instead, such as that of "kubectl kustomize".';

const absolute = (root: string, written: string): string => {
  const path = written.replaceAll('\\', '/').replace(/^[A-Z]:/, (drive) => drive.toLowerCase());
  return withoutEndSlash(/^(\/|[a-z]:\/)/.test(path) ? posix.normalize(path) : posix.join(`${root}/`, path));
};

/** The files that a path, a folder or a glob stands for, or why there are none. */
function pathsOf(root: string, written: string, named: NamedFiles): readonly string[] | string {
  const path = absolute(root, written);
  const read = named.read(path);
  if (typeof read !== 'string') return [path];
  const fault = faultOfGlob(written);
  if (fault) return fault;
  const { base, glob } = picomatch.scan(written);
  const folder = glob ? absolute(root, base) : path;
  if (pathBelow(folder, root) !== undefined) return 'its folder holds the whole project, and more';
  const matches = glob
    ? picomatch(glob, { dot: true })
    : (each: string) => /\.(ya?ml|json)$/i.test(each) || isEnvFile(`/${each}`);
  const paths = named.below(folder).filter((each) => matches(each.slice(folder.length + 1)));
  if (paths.length > 0) return paths;
  return glob ? 'no file matches it' : read.includes('regular file') ? 'it holds no YAML, JSON or .env file' : read;
}

/** Where it is and what is wrong, as a sentence. */
function faultIn(source: Source, isNamed: boolean): string | undefined {
  const { kind } = sketchIn(source);
  if (kind === 'kustomization') return `It is for Kustomize, which Pollwise does not run. ${RENDER}`;
  const mistake = kind === 'env' ? dotEnvOf(source).mistakes[0] : partsOf(source).mistake;
  if (mistake) return `Line ${source.position(mistake.site.start).line + 1}: ${mistake.message}`;
  if (isNamed && kind !== 'env' && source.text.trim() === '') return 'It is empty, as after a render that failed.';
  if (kind === undefined)
    return isNamed && !/values[^/]*$/.test(source.path)
      ? 'It is no Kubernetes manifest, Compose file or .env file, and has no Helm values that set variables.'
      : undefined;
  const isPatch = objectsIn(source).some((each) =>
    podOf(each)
      ?.at('containers')
      .items.some((it) => !it.at('image').exists),
  );
  return kind === 'kubernetes' && isPatch ? `A container in it has no image, as in a patch. ${RENDER}` : undefined;
}

export function declaredEnvironment(
  name: string,
  written: readonly EnvironmentFile[],
  root: string,
  named: NamedFiles,
): Environment {
  const mistakes: Mistake[] = [];
  const about = (path: string): string => `Environment ${quote(name)} cannot use ${quote(path)}`;
  const files = written.flatMap(({ path: pattern, site, folder }) => {
    const paths = pathsOf(root, pattern, named);
    if (typeof paths === 'string') mistakes.push({ site, message: `${about(pattern)}: ${paths}.` });
    return (typeof paths === 'string' ? [] : paths).flatMap((path) => {
      const source = named.read(path);
      const shown = (): string => posix.relative(root || '/', path);
      if (typeof source !== 'string')
        return [{ source, site, folder, shown, isNamed: path === absolute(root, pattern) }];
      mistakes.push({ site, message: `${about(shown())}: ${source}.` });
      return [];
    });
  });
  const sets = new Map(
    [...groupBy(files, ({ folder = '' }) => folder)].map(([folder, own]) => [
      folder,
      new FileSet(own.map(({ source }) => source)),
    ]),
  );
  const isSuspect = (source: Source): boolean =>
    files.length <= MAX_PROOFREAD ||
    sketchIn(source).kind === 'kustomization' ||
    /\{\{-? *(\.Values|include)\b/.test(source.text);
  const strays = written.flatMap(({ folder, site }) =>
    folder !== undefined && named.below(absolute(root, folder)).length === 0
      ? [
          {
            site,
            message: `Environment ${quote(name)} names the service ${quote(folder)}, but there is no such folder.`,
          },
        ]
      : [],
  );
  return {
    name,
    isDeclared: true,
    shared: sets.get('') ?? new FileSet([]),
    byFolder: new Map([...sets].flatMap(([folder, set]) => (folder === '' ? [] : [[absolute(root, folder), set]]))),
    files: named,
    mistakes: lazily(() => [
      ...mistakes,
      ...strays,
      ...files.flatMap(({ source, site, shown, isNamed }) => {
        const fault = isSuspect(source) ? faultIn(source, isNamed) : undefined;
        return fault ? [{ site, message: `${about(shown())}. ${fault}` }] : [];
      }),
    ]),
  };
}
