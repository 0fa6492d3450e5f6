import type { SettingFacts } from '../facts/setting-facts';
import type { Running } from './running';

export const settingFacts: (running: Running) => SettingFacts = () => ({});
