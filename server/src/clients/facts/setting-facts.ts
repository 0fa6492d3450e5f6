import type { SettingSpec } from '../../catalog/settings/model';
import type { Edit } from '../../text/edit';
import type { Site, Source } from '../../text/source';
import type { Limit, Remedy, Setting } from '../consumer';

/** A place where a setting is given a value. */
export interface Mention {
  keySite: Site;
  /** Where the value comes from, which a placeholder or a constant may put elsewhere. */
  site?: Site;
  value: string | undefined;
}

/** A setting under its client's own name, with the value that wins or else its default. */
export interface InForce extends Setting<string> {
  /** As the version in use defines it; absent where that version has no such setting. */
  spec?: SettingSpec;
  /** Absent where nothing sets it. */
  keySite?: Site;
  /** What it is set to before, and loses. Of the layers of a Spring application's files, only the winner is seen. */
  overridden: Mention[];
}

export interface Settings {
  /** The client, as a message names it. */
  library: string;
  /** All that is set, whether the client knows it or not. */
  readonly given: InForce[];
  get(name: string): InForce;
  specOf(name: string): SettingSpec | undefined;
}

/** A setting that is refused, or has no effect. */
export interface SettingFault {
  site: Site;
  /** Of a wrong value: its key, and where that is written. */
  setting?: string;
  keySite?: Site;
  /** Clauses: what is wrong, and what follows. */
  cause: string;
  effect: string;
  /** The way out, as a sentence. */
  advice: string;
  /** What could override the values that it rests on. */
  assumed?: string;
  /** It rests on a default of the broker's. */
  dependsOnBroker?: true;
  /** The setting that a wrong key was meant for. */
  meant?: string;
  /** The other settings that take part. */
  related?: { site: Site; message: string }[];
  remedies?: () => Remedy[];
}

export interface EagerChoice {
  site: Site;
  /** The eager assignors that are named, and the client's cooperative one. */
  eager: string[];
  cooperative: string;
  /** The cooperative one is listed too, as in the middle of an upgrade. */
  isMixed: boolean;
  remedies: () => Remedy[];
}

/** How far a consumer takes what its framework's config files say. Absent flags are not known. */
export interface Wiring {
  settings: Settings;
  /** Where its settings are put together. */
  site: Site;
  takesClientKeys?: boolean;
  takesContainerKeys?: boolean;
  /** Its container's settings, by the framework's names, where they are known. */
  container?: Readonly<Record<string, string | undefined>>;
  add(key: string, value: string): Edit[] | undefined;
}

/** What rules know of the settings of one consumer, or of a config file that none is seen to read. */
export interface Configuration {
  refused: SettingFault[];
  ignored: SettingFault[];
  /** Absent where the client sends none of its own accord, or their timing is refused. */
  heartbeat?: { interval: Limit; session: Limit };
  /** Where a hang is noticed only by the time between polls. */
  polling?: { interval: Limit; batch: Limit };
  eager?: EagerChoice;
  /** The files in which its keys and values are written. */
  sources?: readonly Source[];
  wiring?: Wiring;
}

export interface SettingFacts {
  settings(): Settings;
  configuration(): Configuration;
}
