export interface OutcomeAnswers {}
