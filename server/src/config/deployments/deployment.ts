import type { Site, Source } from '../../text/source';
import type { ConfigFile, Entry } from '../document';

/** A config file that a container finds on its disk. */
export interface MountedFile {
  /** Inside the container. */
  path: string;
  /** Where it is mounted. */
  site: Site;
  /** Its sites lie in the file that holds it. Undefined where it cannot be read, as in a Secret. */
  read(): ConfigFile | undefined;
}

/** How long a container has from the request to stop it until it is killed. */
export interface GracePeriod {
  name: 'terminationGracePeriodSeconds' | 'stop_grace_period';
  /** Undefined where it is set to something unknown, or left to a chart's templates. */
  ms: number | undefined;
  /** The value; absent for the default. */
  site?: Site;
  /** What could override it. */
  assumed?: string;
}

/** One container, as an environment's files describe it. */
export interface Deployment {
  /** Of the workload, or the Compose service. */
  name: string;
  platform: 'kubernetes' | 'compose' | 'helm' | 'env';
  /** Where it is named. */
  site: Site;
  /** Absent for a `.env` file. */
  grace?: GracePeriod;
  /** A preStop hook, whose time comes out of the grace period before SIGTERM is sent. `ms` is known for a sleep. */
  preStop?: { ms: number | undefined; site: Site };
  variables: ReadonlyMap<string, Entry>;
  /** The words of its command and arguments, each as an entry's value. */
  command: readonly Entry[];
  mounted: readonly MountedFile[];
  /** What shows a source of variables or config that cannot be read. */
  unread?: Site;
}

/** What an analysis asked of its surroundings. It is repeated only for a container that would answer otherwise. */
export interface Asked {
  /** Of variables and system properties. */
  names: Set<string>;
  /** Each tells whether a framework's config would answer alike. */
  checks: ((deployment: Deployment) => boolean)[];
}

/** A deployment with what tells whose code it runs. */
export interface Container extends Deployment {
  image: string | undefined;
  names: readonly string[];
  /** The folders of a Compose build. */
  build?: { context: string; dockerfile: string };
}

/** The files that a deployment's own files refer to. */
export interface DeploymentFiles {
  source(path: string): Source | undefined;
  /** The files in and below a folder. */
  below(folder: string): readonly string[];
}
