import type { Fault } from '../failure';

export const ErrorCode = {
  unknownTopic: 3,
  leaderNotAvailable: 5,
  notLeader: 6,
  coordinatorLoading: 14,
  coordinatorNotAvailable: 15,
  notCoordinator: 16,
  topicDenied: 29,
  groupDenied: 30,
  groupNotFound: 69,
  offsetNotAvailable: 78,
} as const;

const passing = (message: string): Fault => ({ step: 'broker', message, remedy: 'This usually passes by itself.' });

const denied = (resource: string): Fault => ({
  step: 'acl',
  message: `This user may not describe the ${resource}.`,
  remedy: `Grant it an ACL for Describe on the ${resource}.`,
});

const leaderMoving = passing("The partition's leader is changing.");
const coordinatorMoving = passing('A group coordinator is starting or moving.');

const FAULTS: Partial<Record<number, Fault>> = {
  [ErrorCode.unknownTopic]: {
    step: 'broker',
    message: 'The topic or partition does not exist.',
    remedy: 'It may have been deleted.',
  },
  [ErrorCode.leaderNotAvailable]: {
    step: 'broker',
    message: 'The partition has no leader.',
    remedy: 'Bring back a broker that holds it.',
  },
  [ErrorCode.notLeader]: leaderMoving,
  [ErrorCode.offsetNotAvailable]: leaderMoving,
  [ErrorCode.coordinatorLoading]: coordinatorMoving,
  [ErrorCode.coordinatorNotAvailable]: coordinatorMoving,
  [ErrorCode.notCoordinator]: coordinatorMoving,
  [ErrorCode.topicDenied]: denied('topic'),
  [ErrorCode.groupDenied]: denied('group'),
  [ErrorCode.groupNotFound]: {
    step: 'broker',
    message: 'The cluster has no such group.',
    remedy: "Check its name. A group is deleted when it has no members and its offsets' retention ends.",
  },
};

export const faultOfCode = (code: number): Fault =>
  FAULTS[code] ?? { step: 'broker', message: `The broker answered with error ${code}.`, remedy: 'See its log.' };
