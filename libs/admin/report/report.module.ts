import { Feature } from '#libs/infra/platform';
import { ReportController } from './http/report.controller.js';
import { ReportService } from './report-service.js';
import { RetirementAdvisor } from './retirement-advisor.js';

@Feature({ controllers: [ReportController], providers: [ReportService, RetirementAdvisor] })
export class ReportModule {}
