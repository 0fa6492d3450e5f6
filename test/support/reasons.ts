/** Why a rule does not apply, where that is the same for many clients of the support table. */

export const OWN_LOOP = { 'consume-loop': 'its poll is read in your own loop, which a rebalance does not end.' };
export const RUNS_ON = { 'consume-loop': 'once started, it goes on through rebalances.' };
