import {
  createCipheriv,
  createDecipheriv,
  createHmac,
  hkdfSync,
  randomBytes,
  timingSafeEqual,
} from 'node:crypto';
import { sha256 } from '#libs/kernel';

const CIPHER = 'aes-256-gcm';
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

const digestBytes = (text: string) => Buffer.from(sha256(text));

/** Everything that is done with the server's secret key and the operator's token. */
export class Secrets {
  /** Tells one secret key from another, and gives nothing of it away. */
  readonly keyId: string;
  /** Changes with the operator's token, and gives nothing of it away. */
  readonly operatorTokenId: string;
  private readonly signingKey: Buffer;
  private readonly sealingKey: Buffer;
  private readonly operatorDigest: Buffer | undefined;

  constructor(secretKey: string, adminToken: string | undefined) {
    const derive = (use: string) => Buffer.from(hkdfSync('sha256', secretKey, 'skillhive', use, 32));
    this.keyId = derive('id').toString('hex', 0, 4);
    this.signingKey = derive('sign');
    this.sealingKey = derive('seal');
    this.operatorDigest = adminToken ? digestBytes(adminToken) : undefined;
    this.operatorTokenId = this.sign('operator token', adminToken ?? '');
  }

  isOperatorToken(token: string): boolean {
    return !!this.operatorDigest && timingSafeEqual(digestBytes(token), this.operatorDigest);
  }

  /** `purpose` keeps a signature made for one use from passing in another. */
  sign(purpose: string, text: string): string {
    return createHmac('sha256', this.signingKey).update(`${purpose}\n${text}`).digest('hex');
  }

  /** Encrypts `text` so that it opens only under the same `context`. */
  seal(context: string, text: string): string {
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv(CIPHER, this.sealingKey, nonce).setAAD(Buffer.from(context));
    const encrypted = Buffer.concat([cipher.update(text, 'utf8'), cipher.final()]);
    return Buffer.concat([nonce, cipher.getAuthTag(), encrypted]).toString('base64');
  }

  /** Undefined if another key or context sealed it. */
  open(context: string, sealed: string): string | undefined {
    const bytes = Buffer.from(sealed, 'base64');
    try {
      const decipher = createDecipheriv(CIPHER, this.sealingKey, bytes.subarray(0, NONCE_BYTES));
      decipher.setAAD(Buffer.from(context)).setAuthTag(bytes.subarray(NONCE_BYTES, NONCE_BYTES + TAG_BYTES));
      return Buffer.concat([
        decipher.update(bytes.subarray(NONCE_BYTES + TAG_BYTES)),
        decipher.final(),
      ]).toString();
    } catch {
      return undefined;
    }
  }
}
