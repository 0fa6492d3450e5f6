import { javaSettings } from '../config/java-settings';
import type { SettingFacts } from '../facts/setting-facts';
import type { Loop } from './loop';

export const settingFacts = ({ run, properties }: Loop): SettingFacts => ({
  settings: () => javaSettings(run, properties),
});
