import { getOrInsert } from '#libs/shared/kernel';
import { SECONDS, type Metrics, type Sample } from '#libs/infra/platform';

/** The requests of one method on one route. */
class Series {
  readonly byStatus = new Map<number, number>();
  /** By the first of `SECONDS` that the duration does not exceed. The last is for longer ones. */
  private readonly buckets = new Float64Array(SECONDS.length + 1);
  private sum = 0;

  constructor(readonly labels: { method: string; route: string }) {}

  add(status: number, seconds: number): void {
    this.byStatus.set(status, (this.byStatus.get(status) ?? 0) + 1);
    const found = SECONDS.findIndex((bound) => seconds <= bound);
    const at = found < 0 ? SECONDS.length : found;
    this.buckets[at] = (this.buckets[at] ?? 0) + 1;
    this.sum += seconds;
  }

  histogram(): Sample[] {
    const { labels } = this;
    let count = 0;
    const buckets = [...this.buckets].map((some, at) => ({
      suffix: '_bucket',
      labels: { le: SECONDS[at] ?? '+Inf', ...labels },
      value: (count += some),
    }));
    return [
      ...buckets,
      { suffix: '_sum', labels, value: this.sum },
      { suffix: '_count', labels, value: count },
    ];
  }
}

/** prom-client's own counter and histogram spell out the labels at each request, which costs 5% of a cached read. */
export class RequestMetrics {
  private readonly byRoute = new Map<string, Map<string, Series>>();

  constructor(metrics: Metrics) {
    const all = () => [...this.byRoute.values()].flatMap((byMethod) => [...byMethod.values()]);
    metrics.collected('counter', 'http_requests_total', 'Requests that have ended.', () =>
      all().flatMap(({ labels, byStatus }) =>
        [...byStatus].map(([status, value]) => ({ labels: { ...labels, status }, value })),
      ),
    );
    metrics.collected(
      'histogram',
      'http_request_duration_seconds',
      "From a request's headers to the end of its answer.",
      () => all().flatMap((series) => series.histogram()),
    );
  }

  add(method: string, route: string, status: number, seconds: number): void {
    const byMethod = getOrInsert(this.byRoute, route, () => new Map<string, Series>());
    getOrInsert(byMethod, method, () => new Series({ method, route })).add(status, seconds);
  }
}
