import type { IncidentReport } from '#libs/shared/contracts';
import { htmlOf } from './html.js';
import { outlineOf } from './outline.js';

/** Each is also its file's extension. */
export const REPORT_FORMATS = ['html', 'json'] as const;
export type ReportFormat = (typeof REPORT_FORMATS)[number];

export const renderReport = (report: IncidentReport, format: ReportFormat): string =>
  format === 'html' ? htmlOf(outlineOf(report)) : `${JSON.stringify(report, null, 2)}\n`;
