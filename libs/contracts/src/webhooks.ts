export interface WebhookAnswers {}
