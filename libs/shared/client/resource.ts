import type { ScopeQuery } from '#libs/shared/contracts';
import type { Call, StreamedCall, Transport } from './transport.js';
import { fillPath } from './url.js';

/** As the OpenAPI document writes it: `GET /v1/orgs/{org}/skills/{key}`. */
type Route = `${NonNullable<Call['method']>} /${string}`;

type PathParams = Readonly<Record<string, string>>;
type Input<Kind> = Omit<Kind, 'method' | 'path'> & { params?: PathParams };

/** What a group of calls has in common. */
interface Shared {
  params?: PathParams;
  query?: object;
  /** Sent only by `inScope()`. */
  scope?: ScopeQuery;
}

/** Turns a generated call into one of the transport. */
export class Resource {
  constructor(
    private readonly transport: Transport,
    private readonly shared: Shared = {},
  ) {}

  /** The same routes, with more in their shared query. */
  with(query: object = {}): Resource {
    return new Resource(this.transport, { ...this.shared, query: { ...this.shared.query, ...query } });
  }

  inScope(): Resource {
    return this.with(this.shared.scope);
  }

  json<Body extends object>(route: Route, input: Input<Call>): Promise<Body> {
    return this.transport.json(this.locate(route, input));
  }

  bytes(route: Route, input: Input<Call>): Promise<Uint8Array> {
    return this.transport.bytes(this.locate(route, input));
  }

  async text(route: Route, input: Input<Call>): Promise<string> {
    return new TextDecoder().decode(await this.bytes(route, input));
  }

  /** The call's signal ends only the wait for the response. Cancel its body to end the download. */
  download(route: Route, input: Input<Call>): Promise<Response> {
    return this.transport.download(this.locate(route, input));
  }

  stream(route: Route, input: Input<StreamedCall>): Promise<Response> {
    return this.transport.stream(this.locate(route, input));
  }

  upload<Body extends object>(route: Route, input: Input<StreamedCall>): Promise<Body> {
    return this.transport.upload(this.locate(route, input));
  }

  private locate<Given extends { params?: PathParams; query?: object }>(route: Route, input: Given) {
    const [method, template] = route.split(' /') as [Call['method'], string];
    const path = fillPath(template, { ...this.shared.params, ...input.params });
    const given = Object.entries(input.query ?? {}).filter(([, value]) => value !== undefined);
    return { ...input, method, path, query: { ...this.shared.query, ...Object.fromEntries(given) } };
  }
}
