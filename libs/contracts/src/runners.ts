export interface RunnerAnswers {}
