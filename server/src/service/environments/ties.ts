import { posix } from 'node:path';
import type { Container, Deployment } from '../../config/deployments/deployment';
import { dotEnvDeployment } from '../../config/deployments/dotenv';
import { configMapsAlone } from '../../config/deployments/kubernetes';
import { objectsIn } from '../../config/deployments/kubernetes-objects';
import { imageName, isThirdParty, plainName } from '../../config/deployments/sketch';
import { baseName, folderOf, foldersUpTo, pathBelow } from '../../workspace/paths';
import type { Containers } from './containers';
import type { ServiceIdentity, Services } from './services';

/** Which containers run a service. Only clear evidence counts: a wrong tie judges it by another's settings. */

export interface Inquiry {
  service: ServiceIdentity;
  services: Services;
  /** The user has named these files as an environment of this project, or even of this service. */
  vouched: 'project' | 'service' | undefined;
  /** No other module holds a consumer. */
  isAlone: () => boolean;
}

const CONSUMES = /consum|worker|listen|subscri/i;
const DOES_OTHER_WORK = /produc(er|e\b)|publish|migrat|seed|generator|\btests?\b/i;

const holds = (folder: string, path: string): boolean => folder === path || pathBelow(folder, path) !== undefined;

const namesOf = ({ image, names }: Container): string[] =>
  [...(image ? [imageName(image)] : []), ...names.map(plainName)].filter((name) => name !== '');

/** How deep the deepest folder is that holds both. */
const closeness = (folder: string, path: string): number =>
  foldersUpTo('', folder).find((each) => holds(each, path))?.length ?? 0;

/** The folder whose code a build takes: its Dockerfile's, where that marks a module or holds the consumer. */
function homeOf({ context, dockerfile }: NonNullable<Container['build']>, { service, services }: Inquiry): string {
  const folder = folderOf(dockerfile);
  const module = services.around(folder);
  if (!holds(context, folder)) return context;
  return holds(folder, service.path) ? folder : module !== undefined && holds(context, module) ? module : context;
}

/** The first of its names that any module goes by decides. Of several such modules, it is the nearest one's. */
function isNamedFor(container: Container, { service, services }: Inquiry): boolean {
  const { path } = container.site.source;
  const name = namesOf(container).find((each) => service.names.includes(each) || services.called(each).length > 0);
  if (name === undefined || !service.names.includes(name)) return false;
  const rivals = services.called(name).filter((folder) => !holds(folder, service.folder));
  return rivals.every((folder) => closeness(folder, path) < closeness(service.folder, path));
}

/** Of containers with the same code, those that start its consumer. */
function consuming(containers: readonly Container[], { path }: ServiceIdentity): readonly Container[] {
  const startOf = ({ command, build }: Container): string =>
    [
      ...command.map(({ value }) => value).filter((word) => !word.startsWith('-')),
      baseName(build?.dockerfile ?? ''),
    ].join(' ');
  const wordsOf = (container: Container): string => `${container.name} ${startOf(container)}`;
  if (containers.length < 2)
    return containers.filter((each) => !DOES_OTHER_WORK.test(startOf(each)) || CONSUMES.test(wordsOf(each)));
  const own = [posix.parse(path).name, baseName(folderOf(path))].filter(
    (word) => !/^(main|index|app|src|-)$/.test(word),
  );
  const rest = containers.filter((each) => !DOES_OTHER_WORK.test(wordsOf(each)) || CONSUMES.test(wordsOf(each)));
  const picks = [
    ...own.map((word) =>
      rest.filter((each) =>
        wordsOf(each)
          .split(/[\s/.]/)
          .map(plainName)
          .includes(plainName(word)),
      ),
    ),
    rest.filter((each) => CONSUMES.test(wordsOf(each))),
    rest,
  ];
  const picked = picks.find(({ length }) => length > 0) ?? [];
  return new Set(picked.map(startOf)).size === 1 ? picked : [];
}

function evident(containers: readonly Container[], inquiry: Inquiry): readonly Container[] {
  const { service } = inquiry;
  const built = containers.flatMap((container) =>
    container.build ? [{ container, home: homeOf(container.build, inquiry) }] : [],
  );
  const around = built.filter(({ home }) => holds(home, service.path));
  const deepest = Math.max(service.folder.length, ...around.map(({ home }) => home.length));
  const own = around.filter(({ home }) => home.length === deepest).map(({ container }) => container);
  if (own.length > 0) return own;
  const others = built.filter(({ home }) => !holds(home, service.path) && !holds(service.folder, home));
  return containers.filter((each) => !others.some(({ container }) => container === each) && isNamedFor(each, inquiry));
}

/** The only service that the files run, unless it is clearly another module's. */
function sole(all: readonly Container[], inquiry: Inquiry): readonly Container[] {
  const isAnothers = (container: Container): boolean =>
    container.build
      ? !holds(homeOf(container.build, inquiry), inquiry.service.path)
      : namesOf(container).some((name) => inquiry.services.called(name).length > 0);
  // A sidecar has only its own name.
  const main = all.filter((each) => each.names.length > 1 && (inquiry.vouched === 'service' || !isAnothers(each)));
  return new Set(main.map(({ image, build }) => build?.context ?? imageName(image ?? ''))).size === 1 ? main : [];
}

/** Files that hold variables, and nothing that runs. */
function variablesAlone({ set }: Containers, { service, services, vouched, isAlone }: Inquiry): Deployment | undefined {
  const isOurs = (folder: string): boolean => {
    if (!vouched) return holds(folder, service.path) && holds(service.folder, folder);
    return vouched === 'service' || holds(services.around(folder) ?? '', service.path);
  };
  const envFiles = set.ofKind('env').filter(({ path }) => isOurs(folderOf(path)));
  if (envFiles.length > 0 || !vouched || set.images().size > 0) return dotEnvDeployment(envFiles);
  const maps = set
    .ofKind('kubernetes')
    .flatMap(objectsIn)
    .filter(({ kind }) => kind === 'ConfigMap');
  const named = maps.filter(({ name }) =>
    service.names.includes(plainName(name.replace(/-(config(map)?|env|cm)$/, ''))),
  );
  return configMapsAlone(
    named.length === 0 && (vouched === 'service' || (maps.length === 1 && isAlone())) ? maps : named,
  );
}

const MAX_IMAGES_BESIDE_SOLE = 4;

export function deploymentsOf(containers: Containers, inquiry: Inquiry): readonly Deployment[] {
  const { set } = containers;
  const { service, vouched } = inquiry;
  const ownCode = (all: Container[]): Container[] => all.filter(({ image, build }) => build ?? !isThirdParty(image));
  let tied = evident(ownCode(containers.among(set.naming(service.names))), inquiry);
  const mayBeSole =
    vouched === 'service' || (vouched && set.images().size <= MAX_IMAGES_BESIDE_SOLE && inquiry.isAlone());
  if (tied.length === 0 && mayBeSole) tied = sole(ownCode(containers.among(set.naming([...set.images()]))), inquiry);
  // One image may hold several programs.
  const isAnotherProgram = ({ name }: Container): boolean =>
    !service.names.includes(plainName(name)) &&
    !CONSUMES.test(name) &&
    inquiry.services.programsIn(service.folder).includes(plainName(name));
  if (tied.length > 0)
    return consuming(vouched === 'service' ? tied : tied.filter((each) => !isAnotherProgram(each)), service);
  // Beside a Compose file, a `.env` file only fills that in.
  return set.ofKind('compose').length > 0 ? [] : [variablesAlone(containers, inquiry) ?? []].flat();
}
