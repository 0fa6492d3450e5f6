import { posix } from 'node:path';
import type { Source } from '../text/source';
import { type Build, type BuildFiles, type BuildTool, declare, interpolate, type Library } from './build';
import { folderOf, foldersUpTo } from './paths';

/** MSBuild's projects, read as text so that a half-typed one still tells what it can. */

const ITEM = /<(PackageReference|PackageVersion|ProjectReference)\s([^<>]*)>(?:\s*<Version>([^<]*))?/g;

const withoutComments = ({ text }: Source): string =>
  text.replace(/<!--[^]*?(?:-->|$)/g, (each) => ' '.repeat(each.length));

const attribute = (attributes: string, name: string): string | undefined =>
  new RegExp(`\\b(?:${name})\\s*=\\s*["']([^"']*)`, 'i').exec(attributes)?.[1];

export function dotnetProjects(files: BuildFiles): BuildTool {
  /** Only the nearest of each name is imported. */
  const nearest = (folder: string, name: string): Source[] =>
    foldersUpTo(files.root, folder)
      .flatMap((at) => files.source(`${at}/${name}`) ?? [])
      .slice(0, 1);
  return {
    build(folder): Build {
      const sources = [
        ...files.named('*.csproj').flatMap((path) => (folderOf(path) === folder && files.source(path)) || []),
        ...['Directory.Build.props', 'Directory.Packages.props'].flatMap((name) => nearest(folder, name)),
      ];
      const all = sources.map(withoutComments).join('\n');
      const property = (reference: string): string | undefined =>
        new RegExp(`<${reference.slice(2, -1)}>([^<]*)`).exec(all)?.[1];
      const [libraries, managed] = [new Map<string, Library>(), new Map<string, Library>()];
      const uses: string[] = [];
      for (const source of sources) {
        for (const { 0: whole, 1: kind, 2: attributes = '', 3: inner, index } of withoutComments(source).matchAll(
          ITEM,
        )) {
          const name = attribute(attributes, 'Include|Update') ?? '';
          if (kind === 'ProjectReference') {
            uses.push(folderOf(posix.join(folderOf(source.path), name.replaceAll('\\', '/'))));
            continue;
          }
          const written = interpolate(
            attribute(attributes, 'Version(?:Override)?') ?? inner ?? '',
            /\$\(\w+\)/g,
            property,
          );
          // NuGet takes the lowest version of a range, and the highest of one that floats.
          const version = /^\[?\s*(\d[\d.]*)(?![\d.]*\*)/.exec(written ?? '')?.[1];
          const site = { source, start: index, end: index + whole.length };
          declare(kind === 'PackageVersion' ? managed : libraries, name.toLowerCase(), { version, site });
        }
      }
      return { libraries, managed, uses };
    },
  };
}
