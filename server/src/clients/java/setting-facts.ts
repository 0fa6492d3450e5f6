import type { SettingFacts } from '../facts/setting-facts';
import type { Loop } from './loop';

export const settingFacts: (loop: Loop) => SettingFacts = () => ({});
