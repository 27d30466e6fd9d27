export interface BlueprintAnswers {}
