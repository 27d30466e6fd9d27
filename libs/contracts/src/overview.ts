export interface OverviewAnswers {}
