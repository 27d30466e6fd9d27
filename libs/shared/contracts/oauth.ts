import type { Permission } from './access.js';

export interface McpEndpoint {
  path: string;
  /** The org's slug or id, as the path has it. */
  org: string;
  project: string | null;
  profile: string | null;
}

/** Where an MCP client's authorization code goes. */
export interface McpRedirect {
  /** A program that listens on the person's machine, an app that has a scheme of its own, or a web site. */
  kind: 'loopback' | 'app' | 'site';
  /** The host, after the scheme if that is an app's. */
  place: string;
}

/** What a person sees before they let an MCP client in. */
export interface McpAuthorization {
  /** The client, by its own account. */
  client: string;
  /** The host that served the client's metadata document. Null: nobody vouches for the name. */
  publisher: string | null;
  redirect: McpRedirect;
  endpoint: McpEndpoint;
  /** What the client could do as the caller. */
  permissions: Permission[];
}

export interface McpConsent {
  /** The client's redirect URI with the response, to which the browser goes. */
  url: string;
}

/** RFC 9728. */
export interface OAuthResourceMetadata {
  resource: string;
  resource_name: string;
  authorization_servers: string[];
  scopes_supported: string[];
  bearer_methods_supported: string[];
}

/** RFC 8414. */
export interface OAuthServerMetadata {
  issuer: string;
  authorization_endpoint: string;
  token_endpoint: string;
  registration_endpoint: string;
  revocation_endpoint: string;
  scopes_supported: string[];
  response_types_supported: string[];
  response_modes_supported: string[];
  grant_types_supported: string[];
  code_challenge_methods_supported: string[];
  token_endpoint_auth_methods_supported: string[];
  revocation_endpoint_auth_methods_supported: string[];
  authorization_response_iss_parameter_supported: boolean;
  client_id_metadata_document_supported: boolean;
}

/** RFC 7591. */
export interface OAuthRegistration {
  client_id: string;
  client_id_issued_at: number;
  client_name: string;
  redirect_uris: string[];
  grant_types: string[];
  response_types: string[];
  token_endpoint_auth_method: 'none';
  scope: string;
}

export interface OAuthTokens {
  access_token: string;
  token_type: 'Bearer';
  expires_in: number;
  refresh_token: string;
  scope: string;
}
