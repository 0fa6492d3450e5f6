import type { Member } from '../../analysis/groups/members';
import type { Problem, RulePage } from '../rule';

/** A rule about all the consumers that have one group id under one profile. */
export interface GroupRule extends RulePage {
  check(members: readonly Member[]): { member: Member; problem: Problem }[];
}
