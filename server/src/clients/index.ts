import { confluentJsClient } from './confluent-js';
import { cloudStreamClient } from './cloud-stream';
import type { Client } from './consumer';
import { dotnetClient } from './dotnet';
import { goClients } from './go';
import { javaClient } from './java';
import { kafkaJsClient } from './kafkajs';
import { nestClient } from './nestjs';
import { nodeRdKafkaClient } from './node-rdkafka';
import { pythonClients } from './python';
import { quarkusClient } from './quarkus';
import { springClient } from './spring';

export const clients: readonly Client[] = [
  springClient,
  cloudStreamClient,
  quarkusClient,
  javaClient,
  goClients,
  kafkaJsClient,
  nestClient,
  confluentJsClient,
  nodeRdKafkaClient,
  pythonClients,
  dotnetClient,
];
