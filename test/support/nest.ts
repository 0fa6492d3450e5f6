import type { Files } from './check';

export interface NestParts {
  /** Beside `client`, in the transport's options. */
  options?: string;
  /** The body of `bootstrap`, in place of the usual one. */
  start?: string;
  /** The handler's decorator and its parameters. */
  head?: string;
  params?: string;
  /** Above the controller, and its constructor's parameters. */
  top?: string;
  inject?: string;
  /** More of the root module's description, and what stands above that. */
  module?: string;
  moduleTop?: string;
}

const importOf = (code: string, from: string, ...names: string[]) => {
  const used = names.filter((name) => new RegExp(`\\b${name}\\b`).test(code));
  return used.length > 0 ? `import { ${used.join(', ')} } from '${from}';\n` : '';
};

/** Imports what the code uses of Nest. */
export const nestFile = (code: string) =>
  importOf(code, '@nestjs/common', 'Controller', 'Inject', 'Injectable', 'Module', 'UseFilters', 'forwardRef') +
  importOf(code, '@nestjs/core', 'NestFactory') +
  importOf(code, '@nestjs/config', 'ConfigModule', 'ConfigService', 'registerAs') +
  importOf(code, '@nestjs/axios', 'HttpService') +
  importOf(code, 'rxjs', 'lastValueFrom') +
  importOf(
    code,
    '@nestjs/microservices',
    'ClientKafka',
    'Ctx',
    'EventPattern',
    'KafkaContext',
    'MessagePattern',
    'Payload',
    'ServerKafka',
    'Transport',
  ) +
  code;

export const kafkaTransport = (options = "consumer: { groupId: 'g' }") =>
  `{ transport: Transport.KAFKA, options: { client: { brokers: ['localhost:9092'] }, ${options} } }`;

/** A microservice whose one handler has this body. */
export const nestService = (body: string, parts: NestParts = {}, folder = 'src'): Files => ({
  'package.json': JSON.stringify({
    dependencies: { '@nestjs/common': '^11.0.0', '@nestjs/microservices': '^11.0.0', kafkajs: '^2.2.4' },
  }),
  [`${folder}/main.ts`]: nestFile(`import { AppModule } from './app.module';

export async function bootstrap() {
  ${parts.start ?? `const app = await NestFactory.createMicroservice(AppModule, ${kafkaTransport(parts.options)});\n  await app.listen();`}
}
`),
  [`${folder}/app.module.ts`]: nestFile(`import { Orders } from './orders';
${parts.moduleTop ?? ''}
@Module({ ${parts.module ?? 'controllers: [Orders]'} })
export class AppModule {}
`),
  [`${folder}/orders.ts`]: nestFile(`${parts.top ?? ''}
@Controller()
export class Orders {
  constructor(${parts.inject ?? ''}) {}

  ${parts.head ?? "@EventPattern('orders')"}
  async on(${parts.params ?? '@Payload() order: any'}) {
    ${body}
  }
}
`),
});

export const WITH_CONTEXT = '@Payload() order: any, @Ctx() context: KafkaContext';
export const POST = "await fetch('http://ledger', { method: 'POST', body: order, signal: AbortSignal.timeout(1000) });";
export const sleepFor = (ms: number) => `await new Promise((wake) => setTimeout(wake, ${ms}));`;
