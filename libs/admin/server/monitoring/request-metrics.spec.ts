import { Metrics } from '#libs/infra/platform';
import { RequestMetrics } from './request-metrics.js';

const linesOf = async (metrics: Metrics) =>
  (await metrics.text()).split('\n').filter((line) => /^(# TYPE )?skillhive_/.test(line));

it("gives the lines that prom-client's counter and histogram give", async () => {
  const [ours, theirs] = [new Metrics(), new Metrics()];
  const requests = new RequestMetrics(ours);
  const counter = theirs.counter('http_requests_total', 'Ended.', ['method', 'route', 'status']);
  const histogram = theirs.histogram('http_request_duration_seconds', 'Time.', ['method', 'route']);

  for (const [method, route, status, seconds] of [
    ['GET', '/skills', 200, 0],
    ['GET', '/skills', 200, 0.001],
    ['PUT', '/skills', 201, 0.3],
    ['GET', '/skills', 404, 0.0011],
    ['GET', 'unmatched', 499, 60],
    ['GET', 'unmatched', 499, 61],
  ] as const) {
    requests.add(method, route, status, seconds);
    counter.inc({ method, route, status });
    histogram.observe({ method, route }, seconds);
  }

  expect((await linesOf(ours)).sort()).toEqual((await linesOf(theirs)).sort());
});
