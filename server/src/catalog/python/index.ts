import { PYTHON_DATA } from './data';
import { PYTHON_KAFKA } from './kafka';
import { PYTHON_REMOTE } from './remote';
import { PYTHON_WAITS } from './waits';

export { PYTHON_CALLBACKS } from './callbacks';

export const PYTHON_EFFECTS = [...PYTHON_KAFKA, ...PYTHON_WAITS, ...PYTHON_REMOTE, ...PYTHON_DATA];
