export interface MemoryAnswers {}
