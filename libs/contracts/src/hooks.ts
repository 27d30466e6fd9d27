export interface HookAnswers {}
