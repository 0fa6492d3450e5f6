import type { Fault } from '../../lag/failure';
import type { ClusterView, GroupDetail, PartitionView } from '../../lag/view';

/** One refresh. A group's detail is built only on request, as the table needs none. */
export interface Reading {
  view: ClusterView;
  group: (groupId: string) => GroupDetail | null;
}

export const faultText = ({ message, remedy }: Fault): string => `${message} ${remedy}`.trim();

export function partitionsOf(detail: GroupDetail | null): PartitionView[] {
  // Many times as quick as flatMap.
  return ([] as PartitionView[]).concat(...(detail?.topics.map(({ partitions }) => partitions) ?? []));
}
