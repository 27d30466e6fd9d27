// The one-file client has no server in it. The bundler puts this in place of the modules that would load one.
import type { Check } from '#libs/shared/local';
import { notSetUp } from '../device/device-file.js';

export const ensureLocalServer = (): Promise<string> => Promise.reject(notSetUp());

export const checkSetup = (): Promise<Check[]> => Promise.resolve([]);
