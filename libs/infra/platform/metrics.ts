import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from 'prom-client';

export const SECONDS = [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60];
/** Gauges that are named like counters, which Prometheus's linter refuses. */
const MISNAMED = ['handles', 'requests', 'resources'].map((what) => `nodejs_active_${what}_total`);

/** One line of a metric. A histogram's have the suffixes `_bucket`, `_sum` and `_count`. */
export interface Sample {
  suffix?: string;
  labels: Record<string, string | number>;
  value: number;
}

let ofProcess: Registry | undefined;

/** Its watchers cannot be stopped, so a process has one set, from its first scrape. */
function processMetrics(): Registry {
  if (ofProcess) return ofProcess;
  ofProcess = new Registry();
  collectDefaultMetrics({ register: ofProcess });
  for (const name of MISNAMED) ofProcess.removeSingleMetric(name);
  return ofProcess;
}

/** One server's Prometheus metrics. A label's values come from the code, and never from a request or an org. */
export class Metrics {
  readonly contentType = Registry.PROMETHEUS_CONTENT_TYPE;
  private readonly registry = new Registry();

  counter<Label extends string>(name: string, help: string, labelNames: Label[] = []): Counter<Label> {
    return new Counter({ ...this.common(name, help), labelNames });
  }

  gauge<Label extends string>(name: string, help: string, labelNames: Label[] = []): Gauge<Label> {
    return new Gauge({ ...this.common(name, help), labelNames });
  }

  histogram<Label extends string>(
    name: string,
    help: string,
    labelNames: Label[] = [],
    buckets = SECONDS,
  ): Histogram<Label> {
    return new Histogram({ ...this.common(name, help), labelNames, buckets });
  }

  /** For what its owner counts, and gives at each scrape. */
  collected(type: 'counter' | 'histogram', shortName: string, help: string, samples: () => Sample[]): void {
    const { name } = this.common(shortName, help);
    const values = () =>
      samples().map(({ suffix = '', ...sample }) => ({ ...sample, metricName: name + suffix }));
    const get = () => ({ name, help, type, values: values() });
    this.registry.registerMetric({ name, get } as unknown as Counter);
  }

  async text(): Promise<string> {
    return (await Promise.all([this.registry.metrics(), processMetrics().metrics()])).join('\n');
  }

  private common(name: string, help: string) {
    return { name: `skillhive_${name}`, help, registers: [this.registry] };
  }
}
