import { Feature } from '#libs/infra/platform';
import { Grader } from './grader.js';
import { GradingController } from './http/grading.controller.js';

@Feature({ controllers: [GradingController], providers: [Grader] })
export class GradingModule {}
