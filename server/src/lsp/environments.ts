import { environmentsRequest, environmentStatus, pickEnvironmentCommand } from './protocol';
import { showMessage } from './messages';
import type { Session } from './session';

/** Lists the environments for a client's picker, and tells it how the chosen one stands. */
export class EnvironmentNews {
  #announced = '';

  constructor(private readonly session: Session) {
    session.connection.onRequest(environmentsRequest, () => session.workspace.environments());
  }

  async announce(): Promise<void> {
    const { connection, capabilities, workspace } = this.session;
    const status = workspace.environmentStatus();
    if (JSON.stringify(status) === this.#announced) return;
    this.#announced = JSON.stringify(status);
    const experimental = capabilities.experimental as Record<string, unknown> | undefined;
    if (experimental?.[pickEnvironmentCommand]) await connection.sendNotification(environmentStatus, status);
    else if (status.faults[0]) showMessage(connection, 'Warning', status.faults[0]);
  }
}
