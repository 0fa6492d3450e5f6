#!/usr/bin/env node
import { Command, CommanderError, Option } from 'commander';
import { description, version } from '../../../package.json';
import type { BudgetOptions } from './budget';
import type { CheckOptions } from './check';
import type { LagOptions } from './lag/options';
import type { LatencyOptions } from './latency';
import type { MeteredOptions } from './metered';
import type { VariantOptions } from './services';
import { ExitStatus, isRefusal, refusal } from './status';
import { printableLines } from './terminal';

const BROKER_OPTIONS = ['bootstrapServer', 'commandConfig', 'addressMap'];

const program = new Command('pollwise')
  .description(description)
  .version(version)
  .configureOutput({ outputError: (message, write) => write(printableLines(message)) })
  .exitOverride();

program
  .command('check')
  .description('check the Kafka consumers in files and folders')
  .argument('[PATH...]', 'files and folders to report on (default: the working folder)')
  .addOption(
    new Option('--format <FORMAT>', 'how to print the report')
      .choices(['text', 'json', 'sarif', 'github'])
      .default('text'),
  )
  .option('--profile <P>', 'check under this profile; repeat it to combine profiles', collect)
  .option('--environment <E>', 'check with the variables and config of this environment')
  .addOption(
    new Option('--fail-on <LEVEL>', 'the lowest severity that fails the check')
      .choices(['error', 'warning', 'information'])
      .default('error'),
  )
  .option('--baseline <FILE>', 'report only the findings that this file does not accept')
  .option('--update-baseline', 'with --baseline, make the file accept every finding')
  .option('--fix', 'apply the fixes that keep behaviour')
  .option('--unsafe', 'with --fix, also lower the batch')
  .addHelpText('after', '\nExit status: 0 clean, 1 findings at or above --fail-on, 2 could not run.')
  .action(async (paths: string[], options: CheckOptions) => {
    if (options.updateBaseline && !options.baseline) throw refusal('--update-baseline needs --baseline');
    if (options.unsafe && !options.fix) throw refusal('--unsafe needs --fix');
    const { loadCheck } = await import('./compiled');
    process.exitCode = await loadCheck().runCheck(paths.length > 0 ? paths : ['.'], options, __dirname);
  });

program
  .command('compare')
  .description("show where a JVM consumer's start-up log differs from the settings that Pollwise works out")
  .argument('<LOG>', 'a file with "ConsumerConfig values:" in it, or - for standard input')
  .argument('[PATH...]', 'the project (default: the working folder)')
  .option('--profile <P>', 'compare under this profile; repeat it to combine profiles', collect)
  .option('--environment <E>', 'compare in this environment')
  .addHelpText('after', '\nExit status: 0 they agree, 1 they differ, 2 could not run.')
  .action(async (log: string, paths: string[], options: VariantOptions) => {
    const { compare } = await import('./commands');
    process.exitCode = await compare(log, paths.length > 0 ? paths : ['.'], options);
  });

program
  .command('budget')
  .description('work out whether a batch fits its poll interval, and what to set')
  .requiredOption('--p99 <TIME>', 'how long a slow record takes, such as 400ms or 1.85s')
  .option('--records <N>', 'max.poll.records', '500')
  .option('--interval <TIME>', 'max.poll.interval.ms', '300s')
  .option('--safety-factor <F>', 'how many times over a batch must fit', '2')
  .addOption(new Option('--format <FORMAT>', 'how to print the answer').choices(['text', 'json']).default('text'))
  .addHelpText('after', '\nExit status: 0 it fits, if only tightly, 1 it does not, 2 could not run.')
  .action(async (options: BudgetOptions) => {
    const { runBudget } = await import('./budget');
    process.exitCode = runBudget(options);
  });

const lagCommand = program
  .command('lag')
  .description("show how far a cluster's consumer groups are behind")
  .option('--bootstrap-server <HOST:PORT>', 'brokers to start from, between commas', collect)
  .option('--command-config <FILE>', 'a Java client.properties, for TLS, SASL and addresses')
  .option('--address-map <FROM=TO>', 'reach the broker that advertises FROM at TO; repeatable', collect)
  .addOption(
    new Option(
      '--prometheus <URL>',
      "read a lag exporter's metrics from this Prometheus, and not the brokers",
    ).conflicts(BROKER_OPTIONS),
  )
  .option('--label <NAME=VALUE>', 'with --prometheus, a label that chooses the exporter; repeatable', collect)
  .addOption(
    new Option(
      '--describe-output <FILE>',
      'read the output of kafka-consumer-groups --describe; - is standard input',
    ).conflicts([...BROKER_OPTIONS, 'prometheus', 'watch']),
  )
  .option('--group <G>', 'show only this group, with its partitions and members; repeatable', collect)
  .option('--watch', 'keep reading, for trends, rates and evictions')
  .option('--interval <SECONDS>', 'with --watch, the time between readings (default: 5)')
  .addOption(new Option('--max-lag <N>', 'fail where a group is more than N records behind').conflicts('watch'))
  .addOption(new Option('--format <FORMAT>', 'how to print the report').choices(['text', 'json']).default('text'))
  .addHelpText('after', '\nExit status: 0 read, 1 a group is above --max-lag, 2 could not run or could not tell.')
  .action(async (options: LagOptions) => {
    const { lag } = await import('./lag-command');
    process.exitCode = await lag(options);
  });

const latencyCommand = consumersCommand('latency')
  .description("fetch each handler's P99 from Prometheus, and save it in pollwise.yaml")
  .option('--prometheus <URL>', 'its address (default: $POLLWISE_PROMETHEUS_URL)')
  .option('--window <SPAN>', 'the time that the P99 covers, such as 7d (default: that in pollwise.yaml, or 1d)')
  .option('--timeout <TIME>', 'how long to wait for each answer', '30s')
  .option('--dry-run', 'print the figures, and write nothing')
  .addOption(new Option('--format <FORMAT>', 'how to print them').choices(['text', 'json']).default('text'))
  .addHelpText('after', '\nExit status: 0 measured, 2 could not, and nothing was written. `check` judges the figures.')
  .action(async (paths: string[], options: LatencyOptions) => {
    const { latency } = await import('./commands');
    process.exitCode = await latency(paths.length > 0 ? paths : ['.'], options);
  });

for (const command of [lagCommand, latencyCommand]) {
  command
    .option(
      '--user <NAME>',
      'sign in to Prometheus with $POLLWISE_PROMETHEUS_PASSWORD, and not $POLLWISE_PROMETHEUS_TOKEN',
    )
    .option('--trust-store <FILE>', "a PEM file with the authority of Prometheus's certificate");
}

consumersCommand('alerts')
  .description("print Prometheus alert rules, with each consumer's own numbers")
  .action(async (paths: string[], options: MeteredOptions) => {
    const { alerts } = await import('./commands');
    process.exitCode = await alerts(paths.length > 0 ? paths : ['.'], options);
  });

program
  .command('explain')
  .description("print a rule's page, or list the rules")
  .argument('[RULE]', 'the name of a rule')
  .action(async (rule: string | undefined) => {
    const { explain } = await import('./commands');
    await explain(rule);
  });

program
  .command('lsp')
  .description('run the language server')
  .option('--stdio', 'talk over standard input and output')
  // Editors add these two. The protocol library reads all three from process.argv.
  .addOption(new Option('--node-ipc').hideHelp())
  .addOption(new Option('--clientProcessId <ID>').hideHelp())
  .action(async ({ stdio, nodeIpc }: { stdio?: true; nodeIpc?: true }) => {
    if (!stdio && !nodeIpc) throw refusal('lsp needs --stdio');
    // An editor's watch on its own process would keep a server that failed to start alive and silent.
    await import('./commands')
      .then(({ lsp }) => lsp())
      .catch((error: unknown) => {
        process.stderr.write(printableLines(`error: ${explanation(error)}\n`));
        process.exit(ExitStatus.couldNotRun);
      });
  });

function consumersCommand(name: string): Command {
  return program
    .command(name)
    .argument('[PATH...]', 'files and folders with the consumers (default: the working folder)')
    .option('--group <G>', "only this group's consumers; repeatable", collect)
    .option('--profile <P>', 'read them under this profile; repeat it to combine profiles', collect)
    .option('--environment <E>', 'read them with the variables and config of this environment');
}

function collect(value: string, earlier: string[] | undefined): string[] {
  return [...(earlier ?? []), value];
}

function explanation(error: unknown): string {
  if (isRefusal(error)) return error.message;
  return `Pollwise failed: ${error instanceof Error ? (error.stack ?? error.message) : String(error)}`;
}

// A reader that has seen enough, such as `head`, is no failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code === 'EPIPE') return;
  process.stderr.write(`error: cannot write the output: ${error.message}\n`);
  process.exit(ExitStatus.couldNotRun);
});
process.stderr.on('error', () => undefined);

// The status is set and not exited with, so that all output reaches a slow pipe.
program.parseAsync().catch((error: unknown) => {
  if (!(error instanceof CommanderError)) process.stderr.write(printableLines(`error: ${explanation(error)}\n`));
  process.exitCode =
    error instanceof CommanderError && error.exitCode === 0 ? ExitStatus.clean : ExitStatus.couldNotRun;
});
