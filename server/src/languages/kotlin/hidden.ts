/** Names that the lowering gives to what Kotlin leaves unnamed. No source can spell them. */

/** The `this` of an extension or of a lambda with a receiver. */
export const RECEIVER = '%this';
/** What a lambda is given that has no use for `it`. It may be a receiver. */
export const GIVEN = '%given';
/** All that `::name` is offered, of which the function may take fewer. */
export const PASSED_ON = '%arguments';
/** The field that holds the object to which a class delegates. */
export const DELEGATE = '%delegate';

// Functions. As with any other, the first word says whether one works on the record.

/** Gives a value that the code insists is not null. */
export const PRESENT = 'require%';
export const NEW_SCOPE = 'get%scope';
/** Gives the coroutines of the nearest scope, as one. */
export const CHILDREN = 'get%children';
/** Stands for whatever becomes of a failure out of sight. */
export const HAND_OVER = 'hand%over';
