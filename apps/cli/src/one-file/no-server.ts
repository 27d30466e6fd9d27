// The one-file client has no server in it. The bundler puts this in place of the module that would start one.
import { notSetUp } from '../device/device-file.js';

export const ensureLocalServer = (): Promise<string> => Promise.reject(notSetUp());
