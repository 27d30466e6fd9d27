export interface CurationAnswers {}
