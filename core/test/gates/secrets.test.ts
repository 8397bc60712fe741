import { execSync } from "node:child_process";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { Secrets } from "../../dist/host/index.js";
import { temporaryFolder } from "../support.js";

/** Made up, and put together here so that no scanner takes this file for a leak. */
const random = (length) => "a1B2c3D4e5F6g7H8i9J0".repeat(5).slice(0, length);
const pem = (edge) => `-----${edge} OPENSSH PRIVATE KEY-----`;

function withFiles(files, links = {}) {
  const workspace = temporaryFolder();
  const secrets = new Secrets({ HOME: join(workspace, "home") });
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(workspace, name)), { recursive: true });
    writeFileSync(join(workspace, name), text);
    // The next file gets a later change time.
    if (name.endsWith(".example")) execSync("sleep 0.02");
  }
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(workspace, name));
  secrets.addFromFiles({ workspace });
  return { workspace, secrets };
}

test.each([
  [`AKIA${random(16).toUpperCase()}`, "[docket masked key]"],
  [`token: "ghp_${random(36)}"`, 'token: "[docket masked key]"'],
  [`sk-ant-api03-${random(80)}`, "[docket masked key]"],
  [`sk_live_${random(24)} xoxb-1${random(40)}`, "[docket masked key] [docket masked key]"],
  [`Bearer eyJ${random(17)}.eyJ${random(30)}.${random(43)}`, "Bearer [docket masked key]"],
  ["postgres://app:p@ss1@db/shop", "postgres://app:[docket masked password]@db/shop"],
  [`https://${random(40)}@git.invalid/shop`, "https://[docket masked key]@git.invalid/shop"],
  [`https://${random(40)}:x-oauth-basic@git.invalid`, "https://[docket masked key]:x-oauth-basic@git.invalid"],
  ["redis://:hunter2@cache", "redis://:[docket masked password]@cache"],
  [`a.yml:3:  - DB_PASSWORD=${random(16)}`, "a.yml:3:  - DB_PASSWORD=[docket masked value]"],
  [
    `${pem("BEGIN")}\r\n${random(70)}\r\n${random(30)}\r\n${pem("END")}`,
    `${pem("BEGIN")}[docket masked private key]${pem("END")}`,
  ],
  [`"${pem("BEGIN")}\\n${random(64)}\\n${random(64)}`, `"${pem("BEGIN")}[docket masked private key]`],
])("shape %# is masked in what is found, and not in what a model wrote", (text, masked) => {
  const secrets = new Secrets({});
  expect([secrets.maskFound(text), secrets.maskFound(masked), secrets.mask(text)]).toEqual([masked, masked, text]);
  expect(secrets.holdsMask(masked)).toBe(true);
});

test.each([
  "postgres://postgres:postgres@localhost http://user:pass@host https://host:8080/@scope",
  "`postgres://${user}:${password}@${host}` mysql://root:$DB_PASSWORD@db",
  "task-list-item-with-a-long-name-2 sk-spinner-rotating-plane-large",
  'TOKEN=$(cat file) API_KEY="$1" SORT_KEY=created_at_descending KEY_FILE=certs/server2024key',
  `if (text.startsWith("${pem("BEGIN")}")) return`,
  "https://first-name-and-last-name@git.invalid Authorization: Basic dXNlcjpwYXNz",
  "https://9f86d081884c7d659a2feaa0c55ad015@o1.ingest.sentry.invalid/42",
  "commit 3fd155a16cf58adc57e480d8ee7dba03489ad47a",
])("ordinary text is left alone: %s", (text) => {
  expect(new Secrets({}).maskFound(text)).toBe(text);
});

test("an env file's secrets are masked, however it was saved, and its settings are not", () => {
  const lines = [
    "API_TOKEN=first-value1",
    'export DB_PASSWORD="two words1" # note',
    "# API_TOKEN=commented-out1",
    "",
    "API_TOKEN=second-value1",
    "SMTP_PASS=tiny",
    `WEBHOOK=https://hooks.invalid/${random(24)}`,
    "DATABASE_URL=postgres://app:url-password1@db/shop",
  ];
  const settings = "PORT=3000\nNODE_ENV=production\nTOKEN_TTL=3600\nSESSION_SECRET=from-the-example\nAPP=my-shop-2027";
  const { secrets } = withFiles({
    ".env.example": "SESSION_SECRET=from-the-example",
    ".env": `\ufeff${lines.join("\r\n")}\r\n${settings}`,
    "apps/web/.env.local": "Secret='nested-value1'",
  });
  const values = ["first-value1", "two words1", "commented-out1", "second-value1", "url-password1", "nested-value1"];
  for (const value of values) expect(secrets.maskFound(`it is ${value}`)).toMatch(/^it is \[docket masked \w+\]$/);
  expect(secrets.maskFound(lines.slice(5).join("\n")).split("\n")).toEqual([
    "SMTP_PASS=[docket masked SMTP_PASS]",
    "WEBHOOK=[docket masked WEBHOOK]",
    "DATABASE_URL=postgres://app:[docket masked DATABASE_URL]@db/shop",
  ]);
  expect(secrets.maskFound(`a tiny shop\n${settings}`)).toBe(`a tiny shop\n${settings}`);
});

test.each([".env.example", ".env"])("an example that is a link to %s leaves no secret unmasked", (target) => {
  const files = { ".env": "API_TOKEN=first-value1", "master.key": "second-value1" };
  const { secrets } = withFiles(files, { ".env.example": target });
  expect(secrets.maskFound("first-value1 second-value1")).not.toContain("value1");
});

test.each([
  ["after it", { ".env": "DB_PASSWORD=weak-password", ".env.example": "DB_PASSWORD=weak-password" }],
  ["before its last edit", { ".env.example": "DB_PASSWORD=Exa9!vbn88Kq", ".env": "DB_PASSWORD=Exa9!vbn88Kq\nA=1" }],
])("an example that was copied from the env file %s leaves no secret unmasked", (_, files) => {
  expect(withFiles(files).secrets.maskFound(files[".env.example"])).toMatch(/^DB_PASSWORD=\[docket masked \w+\]$/);
});

const hex = "9f86d081884c7d659a2feaa0c55ad015";

test.each([
  [".npmrc", "//registry.invalid:4873/:_authToken=Npm-value-1\nsave-exact=true", "Npm-value-1"],
  [".yarnrc.yml", 'npmScopes:\n  shop:\n    npmAuthToken: "Yarn-value-1"', "Yarn-value-1"],
  [".pypirc", "\ufeff[pypi]\r\nusername = ann\r\npassword = correcthorsebattery\r\n", "correcthorsebattery"],
  [".netrc", "machine api.invalid login ann password Netrc-value-1", "Netrc-value-1"],
  [".streamlit/secrets.toml", `[db]\nmapbox = '${hex}'`, hex],
  ["infra/prod.auto.tfvars", 'db_password   = "two words, 1"', "two words, 1"],
  ["Secrets.JSON", '{"port":80,"db":{"password":"Json-\\"value-1"}}', 'Json-\\"value-1'],
  ["client_secret_123.json", '{"web":{"client_secret":"Oauth-value-1"}}', "Oauth-value-1"],
  ["config/secrets.yml", `production:\n  secret_key_base: ${hex} # keep`, hex],
  [".aws/credentials", "[default]\naws_secret_access_key = Aws/value+1", "Aws/value+1"],
  ["android/keystore.properties", "storePassword=Store-value-1", "Store-value-1"],
  ["config/master.key", `${hex}\n`, hex],
  ["secrets/db_password.txt", "Compose-value-1\r\n", "Compose-value-1"],
  ["messages/db/secrets.yml", "password: Queue-value-1", "Queue-value-1"],
  [".secret", `${hex}\n`, hex],
  ["src/main/resources/application-prod.properties", "spring.datasource.password=Spring-value-1", "Spring-value-1"],
  ["config/database.yml", "production:\n  password: Rails-value-1", "Rails-value-1"],
  ["appsettings.Development.json", '{"Db":"Server=db;Password=Dotnet-value-1"}', "Dotnet-value-1"],
  ["compose.yaml", "environment:\n  - DB_PASSWORD=Compose-value-2", "Compose-value-2"],
  ["application.properties", "spring.mail.password = abcd efgh ijkl mnop \r\n", "abcd efgh ijkl mnop"],
  [".pypirc", "[pypi]\npassword = correct horse battery ; old", "correct horse battery"],
  [".pypirc", "[pypi]\npassword = été très chaud 42", "été très chaud 42"],
  [".pypirc", "[pypi]\npassword\u00a0=\u00a0Pasted-value-1", "Pasted-value-1"],
  ["config.yml", "api_key:\u00a0Pasted-value-2", "Pasted-value-2"],
  ["config.yml", "mail:\n  pass: it's-Quoted-1 # keep", "it's-Quoted-1"],
  ["config.json", '{"password": "correct horse battery"}', "correct horse battery"],
  ["config.json", '{"password": "My password is 4 you"}', "My password is 4 you"],
  ["config.yml", "password: $UPer-value-1", "$UPer-value-1"],
  ["config.yml", "password: RED_FOX_JUMPS", "RED_FOX_JUMPS"],
  ["config.yml", "secret_key: /Zq8+value/1xY", "/Zq8+value/1xY"],
  ["docker-compose.yml", `environment:\n  SECRET_KEY_BASE: ${hex}`, hex],
  ["compose.yml", "command: redis-server --requirepass Redis-value-1", "Redis-value-1"],
  ["appsettings.json", '{"Jwt":{"Key":"ThisIsTheKeyThatSignsAllTheLogins"}}', "ThisIsTheKeyThatSignsAllTheLogins"],
  ["k8s/secret.yaml", "stringData:\n  DB_PASSWORD_PROD: Kube-value-1", "Kube-value-1"],
  ["values-prod.yaml", "env:\n  - name: DB_PASSWORD\n    value: Helm-value-1", "Helm-value-1"],
  ["terraform.tfvars", 'admin_pw = "tf-value-1"', "tf-value-1"],
  [".env.yaml", 'API_TOKEN: "Yaml-value-1"', "Yaml-value-1"],
  [".env.local.php", "return array('DB_PASSWORD' => 'Php-value-1');", "Php-value-1"],
  ["wp-config.php", "define( 'DB_PASSWORD', 'Press-value-1' );", "Press-value-1"],
  ["Web.config", '<add key="SmtpPassword" value="Xml-value-1" />', "Xml-value-1"],
  ["Secrets.plist", "<key>API_KEY</key>\n<string>Plist-value-1</string>", "Plist-value-1"],
  ["config/dev.secret.exs", 'config :shop, Repo, password: "Elixir-value-1"', "Elixir-value-1"],
  [".vscode/launch.json", '{"env": {"STRIPE_SECRET": "Editor-value-1"}}', "Editor-value-1"],
  ["secrets/jwt_secret.txt", "Jwt-value-1\n", "Jwt-value-1"],
  ["secrets/postgres", "Docker-value-1\n", "Docker-value-1"],
  [".envs/.production/.postgres", "POSTGRES_PASSWORD=Django-value-1", "Django-value-1"],
  ["env.sh", "export DB_PASSWORD=Shell-value-1", "Shell-value-1"],
  [".pgpass", "db:5432:shop:app:Pg-value-1", "Pg-value-1"],
  [
    ".env",
    "WEBHOOK_SECRET_URL=https://ping.invalid/5f1d2c3a-9b7e-4c1d-8a2f",
    "https://ping.invalid/5f1d2c3a-9b7e-4c1d-8a2f",
  ],
  [".env.toml", 'SESSION_SECRET = "keyboard-cat-rules"', "keyboard-cat-rules"],
  ["secrets.yml", 'password: "Summer2024["', "Summer2024["],
  ["config.yml", 'db_password: "$X9K2LQ7Z1"', "$X9K2LQ7Z1"],
  [".env~", "API_TOKEN=Backup-value-1", "Backup-value-1"],
  [".env", "MONGO=mongodb://app:ab/cd+Ef123@db/app", "ab/cd+Ef123"],
  [".env", `ACCOUNT='{"client_secret":"Json-value-1"}'`, "Json-value-1"],
  [".env", 'MAIL_PASSWORD="Esc\\"aped-value-1"', 'Esc"aped-value-1'],
  ["secrets.yml", `api_hash: ${hex}`, hex],
  [".mcp.json", '{"headers":{"Authorization":"Bearer Mcp-value-1-of-2"}}', "Mcp-value-1-of-2"],
  [".claude/settings.local.json", '{"env":{"DD_API_KEY":"Agent-value-1"}}', "Agent-value-1"],
  [".env", 'DB="Server=db;User Id=sa;Password=Inner-value-1;"', "Inner-value-1"],
  [".env", "DB=jdbc:postgresql://db/shop?user=app&password=Query-value-1&ssl=true", "Query-value-1"],
  [".env", "DB=app:Go-value-1@tcp(db:3306)/shop", "Go-value-1"],
  [".env", 'AUTH_HEADER="Bearer Header-value-1"', "Header-value-1"],
  [".env", "DB_PW=Short-value-1", "Short-value-1"],
])("the secret in %s is masked, also in a diff that removes the file", (name, text, value) => {
  const masked = /^it is \[docket masked [\w.]+\]$/;
  for (const saved of [text, `\ufeff${text.replace(/^\ufeff/, "").replace(/\r?\n|$/g, "\r\n")}`])
    expect(withFiles({ [name]: saved }).secrets.maskFound(`it is ${value}`)).toMatch(masked);
  const patch = `diff --git a/${name} b/${name}\n--- a/${name}\n+++ /dev/null\n@@ -1 +0,0 @@\n-${text.replaceAll("\n", "\n-")}`;
  const { secrets, workspace } = withFiles({});
  expect(secrets.maskDiff(patch, { workspace })).not.toContain(value);
});

test.each([
  [".npmrc", "registry=https://registry.invalid/\n//registry.invalid/:_authToken=${NPM_TOKEN}\nalways-auth=true"],
  ["external-secret.yaml", "kind: Secret\nsecretName: shop-db-2\nkey: tls.crt\nsecretKey: db-password\nauth: 1"],
  ["push-secret.yaml", "# The password for it\nremoteKey: login-1\npassword: |-\ntoken_uri: https://a.invalid/oauth2"],
  [".github/workflows/secrets.yml", "token: ${{ secrets.GITHUB_TOKEN }}\npassword: '${{ secrets.PASSWORD }}'"],
  ["locales/de/auth.json", '{"password": "Passwort", "forgotPassword": "Passwort vergessen?"}'],
  ["messages/en/auth.json", '{"confirmPassword": "Confirm your password"}'],
  ["i18n/credentials.en-GB.json", '{"invalidToken": "That token has expired"}'],
  ["credentials.json", '{"token": null, "usePassword": true, "password": null}'],
  ["config/secrets.yml", 'password: <%= ENV["DB"] %>\napi_key: !vault |\ntoken: "%env(TOKEN)%"'],
  ["prod.tfvars", `image = "shop/api:${hex}"\nzone_id = "Z0123456789ABCDEFGHIJ"`],
  ["config.json", `{"password": "Enter a password", "bypass": "localhost.invalid", "build": "${hex}"}`],
  ["src/test/resources/application.yml", "password: Fixture-value-1"],
  ["application.yml", "password: ${DB_PASSWORD:postgres}\nurl: jdbc:postgresql://db/shop?password=${DB_PASSWORD}"],
  ["compose.yml", "- DB_PASSWORD=${DB_PASSWORD?Not set}\n- MYSQL_ALLOW_EMPTY_PASSWORD=true"],
  ["config.yml", 'forgotPassword: "/forgot-password"\npassword: DB_PASSWORD\nhelper: echo password=$GITHUB_TOKEN;'],
  ["compose.yml", "- DB_PASSWORD=$DB2_PW\n- ROOT_PASSWORD=/run/secrets/db_root\npassword: Enter your password"],
  ["config.yml", "password: null # set in production\npassword: ${DB_PASSWORD} # from the shell"],
  [".env", "PASSWORD_RESET_URL=/reset-password\nTOKEN_ISSUER=AcmePortal\nS3_KEY_PREFIX=uploads/images"],
  ["package.json", '{"jsonwebtoken": "^9.0.2-Beta.1", "js-tokens": "npm:Js-Tokens@4.0.0"}'],
  ["keybindings.json", '{"key": "Ctrl+Shift+F12", "password": "Passwort", "token": "keyword.control"}'],
  ["paginators.json", '{"result_key": "ReservedInstancesModifications"}'],
  ["web.config", '<assemblyIdentity publicKeyToken="30ad4fe6b2a6aeed" />'],
  ["form.json", '{"labelKey": "checkout.step1Title", "TokenResponse": "#/components/schemas/OAuth2Token"}'],
  ["values.yaml", "existingSecret: shop-db-v2\nforgotPassword: Forgot it?"],
  ["abi/Token.json", `{"address": "0x${hex}"}`],
  ["scripts/env.sh", `LLVM_COMMIT=${hex}`],
  ["pom.xml", "<password>${env.NEXUS_PASSWORD}</password><keyAlias>Release-key</keyAlias>"],
  ["wp-config.php", "define( 'DB_PASSWORD', getenv('DB_PASSWORD') );"],
  ["local_settings.py", "SECRET_KEY = os.environ.get('SECRET_KEY')\nDB_PASSWORD = env('DB_PASSWORD')"],
  ["secrets.example.toml", 'password = "Example-value-1"'],
  ["src/secrets.ts", 'const password = "Fixture-value-1";'],
  ["bin/reset-password", "#!/bin/sh\nexec reset --password=Script-value-1"],
])("nothing in %s is masked", (name, text) => {
  const { secrets, workspace } = withFiles({ [name]: text });
  secrets.addFromOutput({ workspace }, `cat ${name}`, text);
  expect(secrets.maskFound(text)).toBe(text);
});

test.each([
  ["terraform.tfstate", '{"attributes": {"password": "State-value-1"}}', "State-value-1"],
  ["k8s/db.yaml", "kind: Secret\nstringData:\n  api-key: Kube-value-2", "Kube-value-2"],
  [".idea/workspace.xml", '<env name="API_TOKEN" value="Idea-value-1" />', "Idea-value-1"],
  ["node_modules/a/.env", "API_TOKEN=Deep-value-1", "Deep-value-1"],
])("the secret in %s is masked once a command, its output or a diff in that names the file", (name, text, value) => {
  const history = `commit 1\n\ndiff --git a/old/${name} b/old/${name}\n@@ -1 +0,0 @@\n-${text.replaceAll("\n", "\n-")}`;
  for (const [call, output] of [
    [`cat ${name}`, text],
    ["grep -r . .", `./${name}:${text}`],
    ["git log -p", history],
  ]) {
    const { secrets, workspace } = withFiles({ [name]: text });
    secrets.addFromOutput({ workspace }, call, output);
    expect(secrets.maskFound(output)).toMatch(/\[docket masked [\w-]+\]/);
    expect(secrets.maskFound(output)).not.toContain(value);
  }
});

test("a plain value that a later example shares stays readable in code", () => {
  const { secrets } = withFiles({ ".env": "DB_PASSWORD=testpassword", ".env.example": "DB_PASSWORD=testpassword" });
  expect(secrets.maskFound('login("testpassword")')).toBe('login("testpassword")');
});

test("what follows a diff in a command's output is not read as part of its last file", () => {
  const { secrets, workspace } = withFiles({});
  const code = "def load():\n    token = request.headers\n";
  secrets.addFromOutput({ workspace }, "", `diff --git a/.env b/.env\n@@ -0,0 +1 @@\n+A=1\n${code}`);
  expect(secrets.maskFound(code)).toBe(code);
});

test.each([
  ["Aws/value+12", "key=Aws%2Fvalue%2B12"],
  ["two words@12", "key=two+words%4012"],
  ["Url%40value-12", "key=Url@value-12"],
  ["Django$value-12", "key=Django\\$value-12"],
  ["Shell'value-12", "key=Shell'\\''value-12"],
  ["Pässwort-12", "key=P\\u00e4sswort-12"],
  ["Html<value&12", "key=Html&lt;value&amp;12"],
  ["Token-value-12", `Basic ${btoa("api:Token-value-12")}`],
])("%s is masked as a program prints it: %s", (value, printed) => {
  const secrets = new Secrets({});
  secrets.add("KEY", value);
  expect(secrets.maskFound(printed)).toMatch(/^(key=|Basic )\[docket masked KEY\]$/);
});

test("a file that is made or changed later is read again, and one past the search when it is named", () => {
  const { workspace, secrets } = withFiles({ "node_modules/a/.env": "KEY=far-away-value1" });
  for (const value of ["made-later1", "changed-later1"]) {
    writeFileSync(join(workspace, ".env"), `KEY=${value}`);
    secrets.addFromFiles({ workspace }, join(workspace, "node_modules/a/.env"));
  }
  expect(secrets.mask("made-later1 changed-later1 far-away-value1")).toBe(
    Array(3).fill("[docket masked KEY]").join(" "),
  );
});

test("commands get no variable with a secret in its name or its value, and get the rest", () => {
  const kept = {
    KEYCLOAK_URL: "https://login.invalid",
    TOKENIZERS_PARALLELISM: "false",
    GIT_CONFIG_KEY_0: "user.name",
    OLDPWD: "/",
    TEST_URL: "postgres://postgres:postgres@localhost",
    JAVA_TOOL_OPTIONS: "-Djavax.net.ssl.trustStorePassword=changeit -Dsecret=/run/secret -Dmax.token=4096",
  };
  const names =
    "APIKEY apiKey AWS_ACCESS_KEY_ID KEY2 NPM_TOKEN PGPASSWORD MYSQL_PWD SMTP_PASS npm_config__authToken DB_PW EXT_PAT MNEMONIC";
  const held = {
    ...Object.fromEntries(names.split(" ").map((name) => [name, "x"])),
    DATABASE_URL: "postgres://app:hunter2@db/shop",
    DEPLOY: `ghp_${random(36)}`,
    STORAGE: `AccountName=shop;AccountKey=${random(30)}==;Protocol=https`,
    MAVEN_OPTS: "-Xmx1g -Dnexus.password=Option-value-1",
    RPC_URL: "https://rpc.invalid/v2?apikey=Query-value-1",
    GIT_CONFIG_VALUE_0: `Authorization: Basic ${random(18)}==`,
    PIP_INDEX_URL: `https://${random(32)}@packages.invalid/simple`,
  };
  const secrets = new Secrets({ ...kept, ...held });
  expect(secrets.environment([])).toEqual(kept);
  expect(secrets.environment(["DATABASE_URL"])).toEqual({ ...kept, DATABASE_URL: held.DATABASE_URL });
});

test("a variable that only looks random reaches commands, and its value no model", () => {
  const doubtful = { HOOK: `https://hooks.invalid/T01/${random(24)}`, SESSION: `${hex}==` };
  const plain = {
    CI_COMMIT_SHA: "3fd155a16cf58adc57e480d8ee7dba03489ad47a",
    CFLAGS: "-I/nix/store/0c7c96gikmzv87i7lv3vq5s1cmfjd6zf-zlib/include",
    PROJECT: "customerPortalRedesign2027",
  };
  const secrets = new Secrets({ ...doubtful, ...plain });
  expect(secrets.environment([])).toEqual({ ...doubtful, ...plain });
  expect(Object.values({ ...doubtful, ...plain }).map((value) => secrets.maskFound(value))).toEqual([
    "https://hooks.invalid/T01/[docket masked HOOK]",
    "[docket masked SESSION]==",
    ...Object.values(plain),
  ]);
});

test("a worker can go on using a password that it made up for a config file", () => {
  const { secrets } = withFiles({ "config.yml": "password: Made-up-value-1" });
  expect(secrets.mask('login("Made-up-value-1")')).toBe('login("Made-up-value-1")');
  expect(secrets.maskFound("unMade-up-value-1")).toBe("unMade-up-value-1");
});

test("a long key that a tool has cut is masked, and a word that a secret holds is not", () => {
  const { secrets } = withFiles({ ".env": `API_TOKEN=${random(100)}\nSECRET=my_shop_production_secret_value` });
  expect(secrets.maskFound(`"${random(30)}…" '…${random(100).slice(-17)}' my_shop_production`)).toBe(
    `"[docket masked API_TOKEN]…" '…[docket masked API_TOKEN]' my_shop_production`,
  );
});

test("the secrets in git's settings are masked, wherever git finds them, and its other settings are not", () => {
  const plain = `[user]\nsigningKey = ${hex}\n[core]\naskPass = /usr/bin/ksshaskpass\n[credential]\nhelper = store`;
  const { secrets } = withFiles({
    ".git": "gitdir: main/.git/worktrees/one\n",
    "main/.git/worktrees/one/commondir": "../..\n",
    "main/.git/config": '[http "https://git.invalid/"]\n\textraheader = AUTHORIZATION: basic Header+value1==',
    "home/.gitconfig": `\ufeff${plain}\n[includeIf "gitdir:~/work/"]\r\n\tpath = "~/work settings" ; mine`,
    "home/work settings": "[github]\ntoken = Included-value-1\n[include]\npath = .gitconfig",
    "home/.config/git/config": '[credential]\nhelper = "!f() { echo password=Helper-value-1; }; f"',
  });
  expect(secrets.maskFound("Header+value1== Included-value-1 Helper-value-1")).toMatch(
    /^(\[docket masked \w+\] ?){3}$/,
  );
  expect(secrets.maskFound(plain)).toBe(plain);
});

test("a password is masked whatever its name or its signs, and a plain word only after its name", () => {
  const passwords =
    "DIRECTUS_PASSWORD=Horse-91x\nPROFILE_SECRET=Zebra-92x\nDB_PASSWORD=xk#Tiger-93\nSMTP_PASSWORD={Lion-94x";
  const words =
    "DATABASE_URL=postgres://bookstore:bookstore@db\nPARTITION_KEY=customer_id\nSORT_KEY=CreatedAt\nCOOKIE_DOMAIN=shop.example.com";
  const { secrets } = withFiles({ ".env": `${passwords}\n${words}` });
  expect(secrets.maskFound("Horse-91x Zebra-92x xk#Tiger-93 {Lion-94x")).toMatch(/^(\[docket masked \w+\] ?){4}$/);
  expect(secrets.maskFound(words)).not.toMatch(/:bookstore|customer_id/);
  const source = "from bookstore.models import customer_id, CreatedAt # shop.example.com";
  expect([secrets.maskFound(source), secrets.foundIn(source)]).toEqual([source, undefined]);
});

test("a private key is masked behind line numbers, and a key file's lines wherever they stand", () => {
  const lines = [pem("BEGIN"), random(64), `${random(20)}==`, pem("END")];
  const numbered = lines.map((line, at) => `certs/k.pem:${at + 1}:${line}`).join("\n");
  expect(new Secrets({}).maskFound(numbered)).not.toContain(random(10));
  for (const name of ["certs/k.pem", ".env.key"]) {
    const { secrets } = withFiles({ [name]: lines.join("\n") });
    expect(secrets.maskFound(`k.pem:2:${random(64)} ${random(60)}`)).toBe(
      `k.pem:2:[docket masked private key] ${random(60)}`,
    );
  }
});

test.each([".git/HEAD", ".git"])("the env file of the checkout around a workspace is found by its %s", (mark) => {
  const { workspace } = withFiles({ [mark]: "", ".env": "API_TOKEN=above-value1", "app/main.js": "" });
  const secrets = new Secrets({});
  secrets.addFromFiles({ workspace: join(workspace, "app") });
  expect(secrets.mask("above-value1")).toBe("[docket masked API_TOKEN]");
});
