import { javaSettings } from '../config/java-settings';
import type { SettingFacts } from '../facts/setting-facts';
import type { Listening } from './listening';

export const settingFacts = ({ run, container }: Listening): SettingFacts => ({
  settings: () => javaSettings(run, container.properties),
});
