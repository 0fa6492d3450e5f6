import type { Client } from './consumer';
import { javaClient } from './java';
import { kafkaJsClient } from './kafkajs';
import { pythonClients } from './python';
import { springClient } from './spring';

export const clients: readonly Client[] = [springClient, javaClient, kafkaJsClient, pythonClients];
