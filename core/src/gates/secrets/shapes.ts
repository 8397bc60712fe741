/** What makes a name or a text look secret, with no value known beforehand. */

export const marker = "[docket masked ";
/** The name under which a private key, or a line of one, is masked. */
export const privateKey = "private key";
/** A shorter value may well be ordinary text too. */
export const leastLength = 8;

/** A name such as `maxTokensField` is about a limit, and `GIT_CONFIG_KEY_0` names a setting. */
const secretName =
  /((?<!^GIT_CONFIG_)KEY|(?<!^MAX\w*)TOKEN)S?\d*(_|$)|SECRET|PASS(W|PHRASE)|CREDENTIAL|AUTHORIZATION|COOKIE|MNEMONIC|(^|_)(AUTH|PASS)$|._(PWD?|PAT|SALT)$/i;

export const isSecretName = (name: string): boolean => secretName.test(name.replace(/(?<=[a-z])(?=[A-Z])|[.-]/g, "_"));

/** The name is that of a fact about a secret, such as where it is kept. */
const isAboutSecret = (name: string): boolean =>
  /(PATH|FILE|_DIR|DIRECTORY|_ID|_TTL|EXPIRY|NAME|HEADER|LENGTH|DOMAIN|_UR[LI]|ENDPOINT|PREFIX|ISSUER|AUDIENCE|ALGORITHM|TYPE|PROVIDER)S?$/i.test(
    name,
  );

/** Its value may look random, and is for anyone to see. */
export const isIdentifier = (name: string): boolean =>
  /(^|[._-])(id|arn|image|tag|version|commit|sha\d*|(?<!api.)hash|digest|checksum|ref|revision|branch)$/i.test(name) &&
  !isSecretName(name);

export const isSecretVariable = (name: string): boolean => isSecretName(name) && !isAboutSecret(name);

/** What people give a local server that wants no key, or leave as its password. Masking these would only damage ordinary text. */
export const isPlaceholder = (value: string): boolean =>
  /^(lm-studio|not-needed|placeholder|sk-no-key-required|postgres|password|passwd|secret|changeme|changeit|x-oauth-basic|minioadmin|admin|guest|mysql|development|production|localhost|x+|\*+)$|^(\{.*\}|\$[({].*|\$[A-Z_]+|<.*>|%s|%\(\w+\)s|your[-_][a-z_-]+)$/i.test(
    value,
  );

/** Such a value is likely to be ordinary text too, such as the project's name. */
export const isCommonText = (value: string): boolean =>
  value.length < leastLength ||
  (value.length < 16 && /^[a-z]+([_.-][a-z]+)*$/.test(value) && !/secret|pass/.test(value));

/** As in `CACHE_KEY=user_profile`, where the key is one to look something up by. */
export const isLookUpKey = (name: string, value: string): boolean =>
  /(^|_)(CACHE|PRIMARY|FOREIGN|PARTITION|SORT|ROUTING)_KEY$/i.test(name) && /^[a-z_.:/-]{1,40}$/i.test(value);

/** A line of a private key. */
export const keyLine = /[A-Za-z0-9+/=]{40,}/g;

/** Services give their keys a prefix so that they can be found. */
const keys = [
  /(AKIA|ASIA)[A-Z0-9]{16}\b/, // AWS
  /(gh[opsur]_[A-Za-z0-9]{30,}|github_pat_\w{30,}|glpat-[\w-]{20,})/,
  /sk-(?=[\w-]{0,100}\d)[\w-]{20,}/, // OpenAI, Anthropic, OpenRouter and others
  /([rs]k_(live|test)|whsec)_[A-Za-z0-9]{16,}/, // Stripe
  /(xox[a-z]|xapp)-\d[\w-]{10,}/, // Slack
  /AIza[\w-]{35}|GOCSPX-[\w-]{20,}|ya29\.[\w-]{20,}/, // Google
  /(npm|hf|gsk|dop_v1|shpat)_[A-Za-z0-9]{30,}|xai-[A-Za-z0-9]{40,}|pypi-AgE[\w-]{40,}/,
  /SG\.[\w-]{20,}\.[\w-]{20,}|AGE-SECRET-KEY-1[A-Z0-9]{50,}/,
  /eyJ[\w-]{8,2000}\.eyJ[\w-]{8,8000}\.[\w-]{16,}/, // A signed JSON Web Token
];

const urlPassword = /(:\/\/[^\s/:@"'`]{0,100}:)([^\s/"'`]{1,200})(?=@)/g;
const isRealPassword = (password: string) => !/^[a-z]{1,4}$/i.test(password) && !isPlaceholder(password);

/** A forge or a registry also takes a token in place of the user's name. A Sentry address, which ends in a number, is public. */
const urlToken = /(:\/\/)([\w-]{20,200})(?=(?::[^\s/@"'`]{0,200})?@(?![\w.:-]{1,200}\/\d+\b))/g;

/** Runs of letters and digits that are too long to be words. */
export const randomRunsIn = (text: string): string[] =>
  (text.match(/[a-z\d]{20,}/gi) ?? []).filter((run) => /\d/.test(run) && /\D/.test(run));

export const passwordsIn = (text: string): string[] =>
  [...text.matchAll(urlPassword)].map(([, , password = ""]) => password).filter(isRealPassword);

/** In a connection string, a query, a list of options or a header, in Go's `user:password@tcp(host)`, or with a slash in a URL. */
const signIns = [
  /(?<![a-z])([a-z]{0,30}(?:pass(?:word|wd)|pwd|secret|token|(?:api|access|account)[_-]?key)|sig|signature)=([^\s;&,"'\\/~][^\s;&,"'\\]{0,999})/gi,
  /\b(bearer|basic|(?<=authorization["']?: *["']?)token) +((?=\S{0,99}(?:\d|=))[\w+/=.~-]{12,4000})/gi,
  /(?<![\w.-])([\w.-]{1,100}):([^\s/]{1,200})@(?:tcp|unix)\(/g,
  /--(requirepass|masterauth|password)["', ]+([^\s"',$<-][^\s"',]{0,200})/g,
  /:\/\/([\w.-]{1,100}):(?!\d+\/)([^\s/@"'`]{1,100}\/[^\s@"'`]{0,100})@[\w.-]/g,
];

/** The secrets that a longer value holds, each with the word that goes before it. */
export const signInsIn = (text: string): [name: string, value: string][] =>
  signIns
    .flatMap((pattern) =>
      Array.from(text.matchAll(pattern), ([, name = "", value = ""]): [string, string] => [name, value]),
    )
    .filter(([, value]) => isRealPassword(value) && !/^(false|\d{1,7})$/i.test(value));

interface Shape {
  readonly name: string;
  /** Its first group stays, and its second is the secret. */
  readonly pattern: RegExp;
  readonly holds?: (before: string, secret: string) => boolean;
}

const shapes: readonly Shape[] = [
  {
    // Each line may have a prefix, such as its number.
    name: privateKey,
    pattern:
      /(-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,6}-----)((?:(?:(?!-----END).){0,300}?[A-Za-z0-9+/=]{40,}){1,500}(?:.{0,300}?(?=-----END))?)/gs,
  },
  { name: "key", pattern: new RegExp(`()\\b(${keys.map(({ source }) => source).join("|")})`, "g") },
  { name: "key", pattern: urlToken, holds: (_, token) => randomRunsIn(token).length > 0 },
  { name: "password", pattern: urlPassword, holds: (_, password) => isRealPassword(password) },
  {
    // As in an env file that was not found, or an old version of one.
    name: "value",
    pattern: /\b([A-Z][A-Z0-9_]{2,80}=["']?)([\w+/=-]{16,})(?![\w+/=.($-])/g,
    holds: (before, value) => {
      const name = before.replace(/=.*/, "");
      return isSecretVariable(name) && /\d/.test(value) && !isPlaceholder(value);
    },
  },
];

export const shapeNames: readonly string[] = shapes.map(({ name }) => name);

export const maskShapes = (text: string): string =>
  shapes.reduce(
    (masked, { name, pattern, holds }) =>
      masked.replace(pattern, (whole, before: string, secret: string) =>
        holds?.(before, secret) === false ? whole : `${before}${marker}${name}]`,
      ),
    text,
  );
