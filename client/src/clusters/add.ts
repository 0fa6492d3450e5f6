import { Uri, workspace } from 'vscode';
import type { Dialogue, Lag } from './dialogue';
import type { Draft } from './draft';
import type { FoundCluster } from './found';
import { askFile, type Choice, decide, pick } from './prompts';
import { askAddresses, askSasl, askTls } from './questions';

const draftOf = (bootstrapServers: string[]): Draft => ({ name: '', settings: { bootstrapServers }, secrets: {} });

async function stepByStep(): Promise<Draft> {
  const draft = await askAddresses(draftOf([]));
  const isSecured = await pick('Security', 'How is the cluster secured?', [
    { label: 'No security', description: 'PLAINTEXT', value: false },
    { label: 'TLS or SASL…', description: 'certificates, a password, OAuth or MSK IAM', value: true },
  ]);
  return isSecured ? askSasl(await askTls(draft)) : draft;
}

async function imported(lag: Lag, dialogue: Dialogue): Promise<Draft> {
  const path = await askFile('Import client.properties');
  const again = (detail: string): Promise<Draft> =>
    decide('The file was not imported', detail, { 'Choose Another…': true }).then(() => imported(lag, dialogue));
  if (!workspace.isTrusted && workspace.getWorkspaceFolder(Uri.file(path))) {
    return again('It is part of this workspace, which is not trusted.');
  }
  const result = await lag.importProperties(path);
  if ('fault' in result) return again(`${result.fault.message}\n\n${result.fault.remedy}`);
  const { settings, secrets, warnings } = result;
  const draft = { name: '', settings, secrets };
  // The user has not yet seen where the file leads.
  return dialogue.review(settings.bootstrapServers.length > 0 ? draft : await askAddresses(draft), 'Connect', warnings);
}

type Start = () => Draft | Promise<Draft>;

function foundChoice({ addresses, groups, profiles }: FoundCluster): Choice<Start> {
  const where = profiles.length > 0 ? `profile ${profiles.join(', ')}` : 'this workspace';
  return {
    label: `Connect to ${addresses.join(', ')}`,
    description: `found in ${where}${groups.length > 0 ? `, for ${groups.join(', ')}` : ''}`,
    value: () => draftOf(addresses),
  };
}

/** The first draft of a new cluster, from wherever the user wants to start. */
export async function askNewCluster(found: Promise<FoundCluster[]>, lag: Lag, dialogue: Dialogue): Promise<Draft> {
  const choices = found.then((clusters): Choice<Start>[] => [
    ...clusters.map(foundChoice),
    { label: 'Enter an address…', description: 'step by step', value: stepByStep },
    { label: 'Import a client.properties…', description: 'of a Java client', value: () => imported(lag, dialogue) },
  ]);
  return (await pick('Add Cluster', 'Pollwise only ever reads from a cluster', choices))();
}
