export interface DraftAnswers {}
