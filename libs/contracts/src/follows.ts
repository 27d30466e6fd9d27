/** The JSON answers of these routes, by name. */
export interface FollowAnswers {}
