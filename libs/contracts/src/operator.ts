export interface OperatorAnswers {}
