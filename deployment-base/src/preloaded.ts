/** The plugins whose code is inside the command's bundle, by package name. The bundler fills this in. */
export const preloaded: ReadonlyMap<string, () => Promise<unknown>> = new Map();
