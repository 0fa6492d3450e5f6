import { KAFKAJS_SETTINGS } from '../../catalog/settings/kafkajs';
import { settingsIn } from '../config/in-force';
import type { SettingFacts } from '../facts/setting-facts';
import type { Running } from './running';

export const settingFacts = ({ config }: Running): SettingFacts => ({
  settings: () => settingsIn(config, 'KafkaJS', (name) => KAFKAJS_SETTINGS.consumer.get(name)),
});
