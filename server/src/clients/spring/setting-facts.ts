import type { SettingFacts } from '../facts/setting-facts';
import type { Listening } from './listening';

export const settingFacts: (listening: Listening) => SettingFacts = () => ({});
