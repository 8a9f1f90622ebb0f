/**
 * The decoder's linking constraints.
 * - `heads`: a given mention joins the phrase that it heads, and not one that it modifies.
 * - `speakers`: first-person mentions belong to the speaker of their turn, and second-person mentions do not.
 * - `quotations`: the same for direct speech, whose speaker is the subject of "said".
 * - `gender`: an entity is not both masculine and feminine.
 * - `names`: a person does not have two different names.
 * - `acronyms`: an acronym joins the name that it abbreviates.
 */
export const constraintNames = ['heads', 'speakers', 'quotations', 'gender', 'names', 'acronyms'] as const;

export type ConstraintName = (typeof constraintNames)[number];
