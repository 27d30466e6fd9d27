import { Module } from '@nestjs/common';
import { OutboundModule } from '#libs/outbound';
import { LlmReviewer } from './llm-reviewer.js';

@Module({ imports: [OutboundModule], providers: [LlmReviewer], exports: [LlmReviewer] })
export class ReviewerModule {}
