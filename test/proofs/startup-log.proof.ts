import { expect } from 'vitest';
import { compareLog } from '../../server/src/service/startup-log';
import { projectOf } from '../examples';
import { open } from '../support/check';
import { scenario } from './harness';

const projects = {
  Spring: projectOf('```properties\nspring.kafka.consumer.max-poll-records=20\n```'),
  'kafka-clients': projectOf('```properties\ngroup.id=billing\nmax.poll.records=20\n```'),
};

for (const [name, project] of Object.entries(projects))
  scenario('start-up log', name, project, async (stage) => {
    const app = await stage.start({ quick: false, logLevel: 'info', settings: { 'max.poll.records': 400 } });
    await app.logged(/ConsumerConfig values:[^]*value\.deserializer/);
    const { service } = open(project.files);
    await service.report();
    // The harness gives the group a prefix, and starts it from the earliest offset.
    const log = app.log.replace(/(group\.id = ).*/, '$1billing').replace('reset = earliest', 'reset = latest');
    expect(compareLog(log, service.consumersAnew()).lines.slice(1)).toEqual([
      expect.stringMatching(/^ {2}max\.poll\.records = 400, but Pollwise has 20 /),
    ]);
    return 'the real log differed from the worked-out settings only in the one that was overridden';
  });
