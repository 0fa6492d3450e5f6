import { expect, test } from 'vitest';
import { checkAll, type Files } from '../support/check';
import { GO_MOD, goFile } from '../support/go';

const [VIPER, CLEANENV, KELSEY, ENV, YAML] = [
  'github.com/spf13/viper',
  'github.com/ilyakaznacheev/cleanenv',
  'github.com/kelseyhightower/envconfig',
  'github.com/caarlos0/env',
  'gopkg.in/yaml',
];

/** Tags are written in single quotes. */
const configFile = (code: string) => goFile(code.replaceAll("'", '`'), 'config', VIPER, CLEANENV, KELSEY, ENV, YAML);

const reading = (group: string, more = '') => `
	r := kafka.NewReader(kafka.ReaderConfig{Topic: "orders", GroupID: ${group}, ${more}})
	for {
		m, _ := r.FetchMessage(ctx)
		r.CommitMessages(ctx, m)
	}`;

const LOADS = `func main() {\n\tconfig, err := config.Load()\n\tif err != nil {\n\t\tlog.Print(err)\n\t\treturn\n\t}${reading('config.Kafka.Group')}\n}`;

const project = (config: string, files: Files, main = LOADS): Files => ({
  'go.mod': GO_MOD,
  'config/config.go': configFile(config),
  'main.go': goFile(main, 'main', 'example.com/shop/config'),
  ...files,
});

/** A `Config` with tags on its `Kafka` and on that one's `Group`, and a `Load` that decodes it. */
const decoded = (decode: string, outer: string, inner: string) => `
type Config struct {
	Kafka Kafka ${outer}
}
type Kafka struct {
	Group string ${inner}
}
func Load() (*Config, error) {
	var cfg Config
	if err := ${decode}; err != nil {
		return nil, err
	}
	return &cfg, nil
}`;

const BY_VIPER = decoded('viper.Unmarshal(&cfg)', `'mapstructure:"broker"'`, `'mapstructure:"group_id"'`);
const BROKER = 'broker:\n  group_id: billing\n';
const CLEAN = decoded(
  'cleanenv.ReadConfig(path, &cfg)',
  `'yaml:"broker" env-prefix:"KAFKA_"'`,
  `'yaml:"group_id" env:"GROUP" env-default:"fallback"'`,
);

test.each<[string, Files, (string | null)[]]>([
  ['Viper, by tags', project(BY_VIPER, { 'config/config.yaml': BROKER }), ['billing']],
  ['Viper, from TOML', project(BY_VIPER, { 'config.toml': '[broker]\ngroup_id = "billing" # ours\n' }), ['billing']],
  ['Viper, from JSON', project(BY_VIPER, { 'config.json': '{"broker": {"group_id": "billing"}}' }), ['billing']],
  [
    'Viper, by names',
    project(decoded('viper.Unmarshal(&cfg)', '', ''), { 'config.yml': 'kafka:\r\n  GROUP: billing\r\n' }),
    ['billing'],
  ],
  [
    'Viper, by a default',
    project(`${BY_VIPER}\nfunc init() { viper.SetDefault("broker.group_id", "billing") }`, {}),
    ['billing'],
  ],
  [
    'Viper, squashed, from a file of variables',
    project(decoded('viper.Unmarshal(&cfg)', `'mapstructure:",squash"'`, `'mapstructure:"KAFKA_GROUP"'`), {
      'app.env': 'KAFKA_GROUP=billing\n',
    }),
    ['billing'],
  ],
  [
    'Viper, under a key',
    project(decoded('viper.UnmarshalKey("shop", &cfg)', '', ''), {
      'config.yaml': 'shop:\n  kafka:\n    group: billing\nkafka:\n  group: other\n',
    }),
    ['billing'],
  ],
  [
    'the file that code names',
    project(`${BY_VIPER}\nfunc init() { viper.SetConfigName("worker") }`, {
      'worker.yaml': BROKER,
      'config.yaml': BROKER.replace('billing', 'other'),
    }),
    ['billing'],
  ],
  [
    'not a deployment, nor production',
    project(BY_VIPER, { 'k8s/config.yaml': BROKER, 'config/prod.yaml': BROKER }),
    [null],
  ],
  [
    'not files that disagree',
    project(BY_VIPER, { 'config/eu.yaml': BROKER, 'config/us.yaml': BROKER.replace('billing', 'other') }),
    [null],
  ],
  ['not a placeholder', project(BY_VIPER, { 'config.yaml': 'broker:\n  group_id: ${GROUP}\n' }), [null]],
  [
    'not a struct that nothing decodes',
    project(decoded('fetch(&cfg)', '', ''), { 'config.yaml': 'kafka:\n  group: billing\n' }),
    [null],
  ],
  ['cleanenv, by its default', project(CLEAN, {}), ['fallback']],
  ['cleanenv, by its file', project(CLEAN, { 'config/local.yaml': BROKER }), ['billing']],
  [
    'cleanenv, by a variable',
    project(CLEAN, { 'config/local.yaml': BROKER, '.env': 'GROUP=other\nKAFKA_GROUP=audit\n' }),
    ['audit'],
  ],
  [
    'envconfig, by derived names',
    project(decoded('envconfig.Process("shop", &cfg)', '', ''), { '.env': 'SHOP_KAFKA_GROUP=billing\n' }),
    ['billing'],
  ],
  [
    'envconfig, by a default alone',
    project(decoded('envconfig.Process("", &cfg)', '', `'default:"billing"'`), {}),
    ['billing'],
  ],
  [
    'YAML',
    project(decoded('yaml.Unmarshal(data, &cfg)', `'yaml:"broker"'`, `'yaml:"group_id"'`), { 'config.yaml': BROKER }),
    ['billing'],
  ],
  [
    "a package's variable, with a struct that has no name",
    project(
      `var App Config\ntype Config struct {\n\tKafka struct {\n\t\tGroup string 'mapstructure:"group_id"'\n\t} 'mapstructure:"broker"'\n}\nfunc init() { viper.Unmarshal(&App) }`,
      { 'config.yaml': BROKER },
      `func main() {${reading('config.App.Kafka.Group')}\n}`,
    ),
    ['billing'],
  ],
  [
    'a part that is injected',
    project(BY_VIPER, { 'config.yaml': BROKER }, `func consume(cfg config.Kafka) {${reading('cfg.Group')}\n}`),
    ['billing'],
  ],
  [
    'a literal that the decoder leaves alone',
    project(BY_VIPER.replace('var cfg Config', 'cfg := Config{Kafka: Kafka{Group: "billing"}}'), {}),
    ['billing'],
  ],
  [
    'one struct under two prefixes, neither set',
    project(
      decoded('env.Parse(&cfg)', `'envPrefix:"A_"'\n\tAudit Kafka 'envPrefix:"B_"'`, `'env:"GROUP"'`).replace(
        'var cfg Config',
        'cfg := Config{}',
      ),
      {},
      `func consume(cfg config.Kafka) {${reading('cfg.Group')}\n}\nfunc main() {\n\tcfg, _ := config.Load()\n\tgo consume(cfg.Kafka)\n\tconsume(cfg.Audit)\n}`,
    ),
    [null, null],
  ],
])('the group is read from %s', async (_, files, groups) => {
  expect((await checkAll(files)).consumers.map(({ groupId }) => groupId)).toEqual(groups);
});

test.each([
  ['20s', ['heartbeat-ratio']],
  ['2s', []],
])('a decoded duration of %s is judged', async (time, rules) => {
  const config = BY_VIPER.replace('Group string', 'Beat time.Duration\n\tGroup string');
  const main = LOADS.replace('config.Kafka.Group, ', 'config.Kafka.Group, HeartbeatInterval: config.Kafka.Beat');
  const { findings } = await checkAll(project(config, { 'config.yaml': `${BROKER}  beat: ${time}\n` }, main));
  expect(findings.map(({ rule }) => rule)).toEqual(rules);
});
